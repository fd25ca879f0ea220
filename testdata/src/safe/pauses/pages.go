package pauses

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"time"
)

func readPage(ctx context.Context, url string, from int) ([]string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprint(url, "?from=", from), nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var rows []string
	err = json.NewDecoder(resp.Body).Decode(&rows)
	return rows, err
}

// A page that has arrived is followed by the next at once.
func readRange(ctx context.Context, url string, from, to int, use func([]string)) {
	for from <= to { // want "blindretry" "hotretry: .*no pause"
		if ctx.Err() != nil {
			return
		}
		rows, err := readPage(ctx, url, from)
		if err != nil {
			log.Print(err)
			continue
		}
		use(rows)
		from += len(rows)
	}
}

func readPages(url string, pages int) error {
	for page := 1; page <= pages; { // want "hotretry: .*no pause" "unboundedretry"
		resp, err := http.Get(fmt.Sprint(url, "?page=", page))
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusServiceUnavailable {
			continue
		}
		page++
	}
	return nil
}

// Past the cap, the response becomes the error that the code makes of any other.
func readThrottled(url string) ([]byte, error) {
	for tries := 0; ; tries++ { // want "retryafter"
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		body, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		if resp.StatusCode > 299 {
			if resp.StatusCode == http.StatusTooManyRequests && tries < 5 {
				time.Sleep(time.Second)
				continue
			}
			var problem struct{ Detail string }
			if json.Unmarshal(body, &problem) == nil {
				return nil, fmt.Errorf("%s", problem.Detail)
			}
			return nil, fmt.Errorf("status %d", resp.StatusCode)
		}
		return body, nil
	}
}
