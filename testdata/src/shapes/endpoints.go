package shapes

import "net/http"

// Tests replace the endpoint, so no caller of the client knows more of it than the client does.
var channelEndpoint = func(channel string) string { return "https://chat.example/" + channel }

func UseEndpoint(endpoint func(string) string) { channelEndpoint = endpoint }

type Chat struct{}

func (c Chat) ChannelMessageSend(channel string) error {
	return deliver(http.MethodPost, channelEndpoint(channel)) // want "unkeyedwrite"
}

func SendGreeting(c Chat, channel string) error { return c.ChannelMessageSend(channel) }

// A folder that is made twice is there once.
func (c Chat) CreateDirectory() error {
	return deliver(http.MethodPost, "https://chat.example/nodes")
}
