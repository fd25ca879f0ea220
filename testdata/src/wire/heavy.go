package wire

import (
	"net/http"
	"net/smtp"
)

// The functions that call tally are too costly to simulate, though it is cheap by itself.
func tally(n int) (sum int) {
	for i := range 15 {
		for j := range 3 {
			sum += i * j * n
		}
	}
	return sum
}

func refundAfterMuchWork() error {
	for i := range 15 {
		_ = tally(i) + tally(i+1) + tally(i+2)
	}
	return finish(http.Post("https://box.example/v1/refunds", "text/plain", nil))
}

func mailAfterMuchWork(to string) error {
	for i := range 15 {
		_ = tally(i) + tally(i+1) + tally(i+2)
	}
	return smtp.SendMail("mail.example:25", nil, "box@example.com", []string{to}, nil)
}

func keyedAfterMuchWork(key string) error {
	for i := range 15 {
		_ = tally(i) + tally(i+1) + tally(i+2)
	}
	return keyed(key)
}

func sendAfterMuchWork(method, url string) error {
	for i := range 15 {
		_ = tally(i) + tally(i+1) + tally(i+2)
	}
	req, err := http.NewRequest(method, url, nil)
	if err != nil {
		return err
	}
	return finish(http.DefaultClient.Do(req))
}

func costlyRequest() error {
	return again(refundAfterMuchWork) // want "unkeyedwrite: POST /v1/refunds"
}

func costlyMail(to string) error {
	return again(func() error { return mailAfterMuchWork(to) }) // want "unkeyedwrite: send the email twice"
}

func costlyWithAKey(key string) error {
	return again(func() error { return keyedAfterMuchWork(key) })
}

func costlySenderPosts() error {
	return again(func() error { return sendAfterMuchWork(http.MethodPost, seats) }) // want "unkeyedwrite: charge twice"
}

func costlySenderGets() error {
	return again(func() error { return sendAfterMuchWork(http.MethodGet, seats) })
}
