package shapes

import (
	"net/http"
	"os"
	"time"
)

// Tests replace the endpoint, so no caller of the client knows more of it than the client does.
var channelEndpoint = func(channel string) string { return "https://chat.example/" + channel }

func UseEndpoint(endpoint func(string) string) { channelEndpoint = endpoint }

type Chat struct{}

func (Chat) request(method, url string) (err error) {
	for range 3 {
		var req *http.Request
		if req, err = http.NewRequest(method, url, nil); err != nil {
			return err
		}
		var resp *http.Response
		if resp, err = http.DefaultClient.Do(req); err == nil {
			return resp.Body.Close()
		} else if !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func (c Chat) ChannelMessageSend(channel string) error {
	return c.request(http.MethodPost, channelEndpoint(channel)) // want "unkeyedwrite"
}

func SendGreeting(c Chat, channel string) error { return c.ChannelMessageSend(channel) }

// A folder that is made twice is there once.
func (c Chat) CreateDirectory() error {
	return c.request(http.MethodPost, "https://chat.example/nodes")
}
