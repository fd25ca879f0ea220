package dirtyretry

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/avast/retry-go/v4"
)

var afterNetworkError = retry.RetryIf(func(err error) bool {
	var broken net.Error
	return errors.As(err, &broken)
})

// The end of the stream is the attempt's success.
func transcribe(url string) (string, error) {
	var text strings.Builder
	err := retry.Do(func() error { // want "dirtyretry" "blindretry"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		for words := json.NewDecoder(resp.Body); ; {
			var word string
			if err := words.Decode(&word); err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
			text.WriteString(word)
		}
	})
	return text.String(), err
}

type Dictation interface{ Recv() (string, error) }

type Speaker interface {
	Open(ctx context.Context) (Dictation, error)
}

func takeDown(ctx context.Context, s Speaker) (text string, err error) {
	err = retry.Do(func() error { // want "dirtyretry"
		d, err := s.Open(ctx)
		if err != nil {
			return err
		}
		for {
			word, err := d.Recv()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			text += word
		}
	}, afterNetworkError)
	return text, err
}

func takeDownAfresh(ctx context.Context, s Speaker) (text string, err error) {
	err = retry.Do(func() error {
		text = ""
		d, err := s.Open(ctx)
		if err != nil {
			return err
		}
		for {
			word, err := d.Recv()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			text += word
		}
	}, afterNetworkError)
	return text, err
}

func weighHives(ctx context.Context, db *sql.DB) (map[string]int, error) {
	weights := map[string]int{}
	return weights, retry.Do(func() error { // want "dirtyretry"
		rows, err := db.QueryContext(ctx, "SELECT hive, grams FROM frames")
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var hive string
			var grams int
			if err := rows.Scan(&hive, &grams); err != nil {
				return err
			}
			weights[hive] += grams
		}
		return rows.Err()
	}, afterNetworkError)
}

func weighHivesAfresh(ctx context.Context, db *sql.DB) (weights map[string]int, err error) {
	weights = map[string]int{}
	err = retry.Do(func() error {
		weights = map[string]int{}
		rows, err := db.QueryContext(ctx, "SELECT hive, grams FROM frames")
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var hive string
			var grams int
			if err := rows.Scan(&hive, &grams); err != nil {
				return err
			}
			weights[hive] += grams
		}
		return rows.Err()
	}, afterNetworkError)
	return weights, err
}

func needsAnotherLine(conn *net.TCPConn, err error) bool {
	var broken net.Error
	return errors.As(err, &broken) || err == nil && conn.LocalAddr() == conn.RemoteAddr()
}

// The predicate is shown the results of the last attempt, and the attempt takes nothing from them.
func openLine(to *net.TCPAddr) (*net.TCPConn, error) {
	conn, err := net.DialTCP("tcp", nil, to)
	for i := 0; i < 2 && needsAnotherLine(conn, err); i++ {
		time.Sleep(time.Second << i)
		conn, err = net.DialTCP("tcp", nil, to)
	}
	return conn, err
}
