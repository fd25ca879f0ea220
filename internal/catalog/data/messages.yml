# Mail, chat and code hosts.
libraries:
  - name: gomail
    module: gopkg.in/gomail.v2
    packages: [gopkg.in/gomail.v2, github.com/go-gomail/gomail, gopkg.in/mail.v2, github.com/go-mail/mail, github.com/go-mail/mail/v2]
    reach: remote
    calls:
      - {names: [Dialer.DialAndSend], effect: write, harm: send the email twice, key: {none: true}, dials: true}
      - {names: [Send, Sender.Send], effect: write, harm: send the email twice, key: {none: true}}
      - {names: [Dialer.Dial], effect: probe}

  - name: jordan-wright/email
    module: github.com/jordan-wright/email
    packages: [github.com/jordan-wright/email]
    reach: pure
    calls:
      - {names: [Email.Send*], reach: remote, effect: write, harm: send the email twice, key: {none: true}, dials: true}
      - {names: [Pool.Send], reach: remote, effect: write, harm: send the email twice, key: {none: true}}

  - name: Mailgun
    module: github.com/mailgun/mailgun-go/v4
    packages: [github.com/mailgun/mailgun-go/v*]
    calls:
      - {names: [Mailgun*.Send, Mailgun*.ReSend], reach: remote, effect: write, harm: send the email twice, key: {none: true}}

  - name: wneessen/go-mail
    module: github.com/wneessen/go-mail
    packages: [github.com/wneessen/go-mail]
    reach: pure
    calls:
      - {names: [Client.DialAndSend*, Client.Send*], reach: remote, effect: write, harm: send the email twice, key: {none: true}}
      - {names: [Client.Dial*], reach: remote, effect: probe}
    errors:
      # The server refused the message for now, with a 4xx reply.
      - {names: [SendError.IsTemp, Msg.SendErrorIsTemp], class: transient}

  # A status is no error in this SDK: the response holds it.
  - name: SendGrid
    module: github.com/sendgrid/sendgrid-go
    packages: [github.com/sendgrid/sendgrid-go]
    reach: remote
    calls:
      - {names: [Client.Send*], effect: write, harm: send the email twice, key: {none: true}, dials: true}

  - {name: SendGrid REST, module: github.com/sendgrid/rest, packages: [github.com/sendgrid/rest], reach: remote}

  - name: Resend
    module: github.com/resend/resend-go/v3
    packages: [github.com/resend/resend-go/v*]
    reach: remote
    calls:
      - {names: [EmailsSvc*.SendWithOptions, BatchSvc*.SendWithOptions], effect: write, harm: send the email twice, key: {field: IdempotencyKey}}
      - {names: [EmailsSvc*.Send*, BatchSvc*.Send*], effect: write, harm: send the email twice}
      - {names: ["*.Get*", "*.List*"], effect: read}
    errors:
      - {names: [ErrRateLimit, RateLimitError], matches: ["429"]}

  - name: Twilio
    module: github.com/twilio/twilio-go
    packages: [github.com/twilio/twilio-go/rest/api/v2010, github.com/twilio/twilio-go/client]
    reach: remote
    calls:
      - {names: [ApiService.CreateMessage, ApiService.CreateMessageWithMetadata], effect: write, harm: send the message twice, key: {none: true}, dials: true}
      - {names: [ApiService.CreateCall, ApiService.CreateCallWithMetadata], effect: write, harm: place the call twice, key: {none: true}, dials: true}
      - {names: [ApiService.Fetch*, ApiService.List*, ApiService.Page*], effect: read}
    errors:
      - {names: [TwilioRestError], status: Status}

  - {name: "Twilio, other APIs", module: github.com/twilio/twilio-go, packages: [github.com/twilio/twilio-go/rest/...], reach: remote}

  - name: Slack
    module: github.com/slack-go/slack
    packages: [github.com/slack-go/slack]
    reach: remote
    calls:
      - names: [Client.PostMessage*, Client.PostEphemeral*, Client.ScheduleMessage*, PostWebhook*]
        effect: write
        harm: post the message twice
        key: {none: true}
      - {names: [Client.AuthTest*], effect: probe}
      - {names: [Client.Get*, Client.List*, Client.Search*], effect: read}
      - {names: [Client.Update*, Client.Delete*, Client.Set*, Client.*Reaction*], effect: idempotent}
    errors:
      - {names: [RateLimitedError], matches: ["429"]}
      - {names: [StatusCodeError.Retryable], matches: ["429", "500", "502", "503", "504"]}
    retry:
      builtIn: true
      defaults: {retries: "0"}
      options:
        - {names: [OptionRetry], sets: {retries: $1}}
      on: ["429"]

  - name: Telegram Bot API
    module: github.com/go-telegram-bot-api/telegram-bot-api/v5
    packages: [github.com/go-telegram-bot-api/telegram-bot-api/...]
    reach: remote
    calls:
      # Send also edits and deletes, and those requests name a MessageID.
      - {names: [BotAPI.Send], effect: write, harm: send the message twice, unless: [MessageID, InlineMessageID, Action], key: {none: true}}
      - {names: [BotAPI.SendMediaGroup, BotAPI.CopyMessage], effect: write, harm: send the message twice, key: {none: true}}
      - {names: [NewBotAPI*, BotAPI.GetMe], effect: probe}
      - {names: [BotAPI.Get*], effect: read}

  - name: telego
    module: github.com/mymmrac/telego
    packages: [github.com/mymmrac/telego]
    reach: remote
    calls:
      - {names: [Bot.SendChatAction, Bot.SendMessageDraft, Bot.Edit*, Bot.Set*, Bot.Delete*], effect: idempotent}
      - {names: [Bot.Send*, Bot.ForwardMessage*, Bot.CopyMessage*], effect: write, harm: send the message twice, key: {none: true}}
      - {names: [Bot.GetMe], effect: probe}
      - {names: [Bot.Get*], effect: read}

  - name: discordgo
    module: github.com/bwmarrin/discordgo
    packages: [github.com/bwmarrin/discordgo]
    reach: remote
    calls:
      - names: [Session.ChannelMessageSend*, Session.ChannelFileSend*, Session.Webhook*Execute, Session.FollowupMessageCreate]
        effect: write
        harm: send the message twice
        key: {none: true}
      - {names: [Session.Open], effect: probe}
      - {names: [Session.*Edit*, Session.*Delete*, Session.ChannelTyping], effect: idempotent}
      - {names: [New, State.*], reach: pure}
    errors:
      - {names: [RateLimitError], matches: ["429"]}

  - name: GitHub
    module: github.com/google/go-github/v93
    packages: [github.com/google/go-github/v*/github]
    reach: remote
    calls:
      - {names: ["*Service.CreateComment*", PullRequestsService.CreateReview], effect: write, harm: post the comment twice, key: {none: true}}
      - {names: [IssuesService.Create, GistsService.Create, RepositoriesService.CreateDeployment], effect: write, harm: create it twice, key: {none: true}}
      - {names: [ActionsService.CreateWorkflowDispatchEvent*, RepositoriesService.Dispatch], effect: write, harm: start the workflow twice, key: {none: true}}
      - {names: ["*Service.Get*", "*Service.List*", "*Service.Compare*", "*Service.Download*", SearchService.*], effect: read}
      - {names: ["*Service.Edit*", "*Service.Update*", "*Service.Delete*", "*Service.Remove*"], effect: idempotent}
      - {names: ["*", Client.New*Request], reach: pure}
    errors:
      # These come from a 403 as well, which is then transient.
      - {names: [RateLimitError, AbuseRateLimitError], matches: ["429"]}
      - {names: [AcceptedError], class: absent}
      - {names: [ErrorResponse], matches: ["400", "401", "403", "404", "409", "422", "500", "502", "503", "504"]}

  - name: GitLab
    module: gitlab.com/gitlab-org/api/client-go
    packages: [gitlab.com/gitlab-org/api/client-go/...]
    reach: remote
    calls:
      - {names: [NotesService*.Create*, DiscussionsService*.Create*, DiscussionsService*.Add*], effect: write, harm: post the comment twice, key: {none: true}}
      - {names: [IssuesService*.CreateIssue, PipelinesService*.CreatePipeline], effect: write, harm: create it twice, key: {none: true}}
      - {names: ["*Service*.Get*", "*Service*.List*"], effect: read}
      - {names: ["*"], reach: pure}
    errors:
      - {names: [ErrNotFound], class: absent}
    retry:
      builtIn: true
      defaults: {retries: "5"}
      options:
        - {names: [WithCustomRetryMax], sets: {retries: $1}}
        - {names: [WithoutRetries], sets: {retries: "0"}}
      on: ["429", "500", "502", "503", "504"]
