package deadretry

import (
	"context"
	"encoding/json"
	"time"

	"example.com/src/lib/web"
)

func startsWithNoError(ctx context.Context, url string) error {
	var err error
	for attempt := 0; attempt < 3 && err != nil; attempt++ { // want "deadretry: web.Get never runs"
		err = web.Get(ctx, url)
		time.Sleep(time.Second)
	}
	return err
}

func startsAfterTest(ctx context.Context, setting []byte, tries int) error {
	var url string
	err := json.Unmarshal(setting, &url)
	if err != nil {
		return err
	}
	for try := 1; err != nil && try <= tries; try++ { // want "deadretry: web.Get never runs"
		if err = web.Get(ctx, url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func fromMemory(string) error { return nil }

// What a call returns is not the loop's fault.
func startsAfterCall(ctx context.Context, url string) error {
	err := fromMemory(url)
	for try := 1; err != nil && try <= 3; try++ {
		time.Sleep(time.Second)
		err = web.Get(ctx, url)
	}
	return err
}
