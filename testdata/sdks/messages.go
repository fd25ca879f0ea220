package sdks

import (
	"context"
	"errors"
	"net/smtp"
	"net/textproto"
	"time"

	"github.com/bwmarrin/discordgo"
	telegram "github.com/go-telegram-bot-api/telegram-bot-api/v5"
	"github.com/google/go-github/v93/github"
	"github.com/resend/resend-go/v3"
	"github.com/sendgrid/sendgrid-go"
	"github.com/sendgrid/sendgrid-go/helpers/mail"
	"github.com/slack-go/slack"
	twilio "github.com/twilio/twilio-go/rest/api/v2010"
)

func SMTPSend(addr, from string, to []string, text []byte) error {
	return try(2, func() error { return smtp.SendMail(addr, nil, from, to, text) }) // want "unkeyedwrite: send the email twice"
}

// In SMTP, a 4xx reply means that the message was refused for now.
func SMTPSendWhenRefusedForNow(addr, from string, to []string, text []byte) (err error) {
	for range 3 {
		var reply *textproto.Error
		if err = smtp.SendMail(addr, nil, from, to, text); !errors.As(err, &reply) || reply.Code < 400 || reply.Code >= 500 {
			return err
		}
		time.Sleep(time.Minute)
	}
	return err
}

func SendGridSend(c *sendgrid.Client, email *mail.SGMailV3) error {
	return try(2, func() error { return errOf(c.Send(email)) }) // want "unkeyedwrite: send the email twice"
}

func ResendSend(c *resend.Client, email *resend.SendEmailRequest) error {
	return try(2, func() error { return errOf(c.Emails.Send(email)) }) // want "unkeyedwrite: send the email twice"
}

func ResendSendWithKey(ctx context.Context, c *resend.Client, email *resend.SendEmailRequest, key string) error {
	return try(2, func() error {
		return errOf(c.Emails.SendWithOptions(ctx, email, &resend.SendEmailOptions{IdempotencyKey: key}))
	})
}

func TwilioSend(api *twilio.ApiService, params *twilio.CreateMessageParams) error {
	return try(2, func() error { return errOf(api.CreateMessage(params)) }) // want "unkeyedwrite: send the message twice"
}

func SlackPost(url string, m *slack.WebhookMessage) error {
	return try(2, func() error { return slack.PostWebhook(url, m) }) // want "unkeyedwrite: post the message twice"
}

func SlackPostWhenLimited(url string, m *slack.WebhookMessage) (err error) {
	for range 3 {
		var limited *slack.RateLimitedError
		if err = slack.PostWebhook(url, m); !errors.As(err, &limited) {
			return err
		}
		time.Sleep(limited.RetryAfter)
	}
	return err
}

func TelegramSend(bot *telegram.BotAPI, chat int64, text string) error {
	return try(2, func() error { return errOf(bot.Send(telegram.NewMessage(chat, text))) }) // want "unkeyedwrite: send the message twice"
}

func TelegramEdit(bot *telegram.BotAPI, chat int64, id int, text string) error {
	return try(2, func() error { return errOf(bot.Send(telegram.NewEditMessageText(chat, id, text))) })
}

func DiscordSend(s *discordgo.Session, channel, text string) error {
	return try(2, func() error { return errOf(s.ChannelMessageSend(channel, text)) }) // want "unkeyedwrite: send the message twice"
}

func DiscordEdit(s *discordgo.Session, channel, id, text string) error {
	return try(2, func() error { return errOf(s.ChannelMessageEdit(channel, id, text)) })
}

func GitHubComment(ctx context.Context, c *github.Client, text string) error {
	return try(2, func() error { // want "unkeyedwrite: post the comment twice"
		_, _, err := c.Issues.CreateComment(ctx, "owner", "repo", 1, github.IssueCommentRequest{Body: text})
		return err
	})
}

func GitHubRead(ctx context.Context, c *github.Client) error {
	return try(2, func() error {
		_, _, err := c.Issues.Get(ctx, "owner", "repo", 1)
		return err
	})
}
