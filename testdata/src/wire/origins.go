package wire

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

func hashed(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write([]byte(part))
	}
	return hex.EncodeToString(h.Sum(nil))
}

func hashOfTheClock(seat string) error {
	return again(func() error { return keyed(hashed(seat, time.Now().String())) }) // want "freshkey: time.Now"
}

func hashOfTheSeat(seat string) error {
	return again(func() error { return keyed(hashed(seat, "evening")) })
}

func printedIntoAHash(seat string) error {
	return again(func() error { // want "freshkey: time.Now"
		h := fnv.New64a()
		io.WriteString(h, seat)
		fmt.Fprintf(h, "%d", time.Now().UnixNano())
		return keyed(strconv.FormatUint(h.Sum64(), 16))
	})
}

func built(seat, suffix string) string {
	var b strings.Builder
	b.WriteString(seat)
	fmt.Fprintf(&b, "-%s", suffix)
	return b.String()
}

func builtFromADraw(seat string) error {
	return again(func() error { return keyed(built(seat, rand.Text())) }) // want "freshkey: rand.Text"
}

func builtFromTheDay(seat string) error {
	return again(func() error { return keyed(built(seat, time.Now().Format(time.DateOnly))) })
}

func builtFromTheSecond(seat string) error {
	return again(func() error { return keyed(built(seat, time.Now().Format(time.DateTime))) }) // want "freshkey: time.Now"
}

func packedIntoBytes() error {
	return again(func() error { // want "freshkey: time.Now"
		b := make([]byte, 8)
		binary.BigEndian.PutUint64(b, uint64(time.Now().UnixNano()))
		return keyed(hex.EncodeToString(b))
	})
}

var drawn sync.Map

func drawnOnceForEachSeat(seat string) error {
	return again(func() error {
		key, _ := drawn.LoadOrStore(seat, rand.Text())
		return keyed(key.(string))
	})
}

func copied(h http.Header) error {
	return post(seats, nil, func(r *http.Request) { maps.Copy(r.Header, maps.Clone(h)) })
}

func ranged(h map[string]string) error {
	return post(seats, nil, func(r *http.Request) {
		for name, v := range maps.All(h) {
			r.Header.Set(name, v)
		}
	})
}

func sorted(h map[string]string) error {
	return post(seats, nil, func(r *http.Request) {
		for _, name := range slices.Sorted(maps.Keys(h)) {
			r.Header.Add(name, h[name])
		}
	})
}

func copiesOneKey() error {
	h := http.Header{"Idempotency-Key": {rand.Text()}}
	return again(func() error { return copied(h) })
}

func copiesNewKeys() error {
	return again(func() error { return copied(http.Header{"Idempotency-Key": {rand.Text()}}) }) // want "freshkey: rand.Text"
}

func copiesNoKey() error {
	return again(func() error { return copied(http.Header{"Accept": {"text/plain"}}) }) // want "unkeyedwrite: charge twice"
}

func rangesOverOneKey() error {
	h := map[string]string{"Accept": "text/plain", "Idempotency-Key": rand.Text()}
	return again(func() error { return ranged(h) })
}

func rangesOverNewKeys() error {
	return again(func() error { return ranged(map[string]string{"Idempotency-Key": rand.Text()}) }) // want "freshkey: rand.Text"
}

func sortsOneKey() error {
	h := map[string]string{"Accept": "text/plain", "Idempotency-Key": rand.Text()}
	return again(func() error { return sorted(h) })
}

func inQuery(key string) error {
	u, err := url.Parse("https://box.example/v1")
	if err != nil {
		return err
	}
	u = u.JoinPath("payments")
	query := u.Query()
	query.Set("idempotency_key", key)
	u.RawQuery = query.Encode()
	return post(u.String(), nil, plain)
}

func oneKeyInTheQuery() error {
	key := rand.Text()
	return again(func() error { return inQuery(key) })
}

func newKeysInTheQuery() error {
	return again(func() error { return inQuery(rand.Text()) }) // want "freshkey: rand.Text"
}

type ticketKey struct{}

func fromContext(ctx context.Context) error {
	key, ok := ctx.Value(ticketKey{}).(string)
	if !ok {
		key = rand.Text()
	}
	return keyed(key)
}

func putsAKeyInTheContext(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, ticketKey{}, rand.Text()), time.Minute)
	defer cancel()
	return again(func() error { return fromContext(ctx) })
}

func putsNoKeyInTheContext() error {
	return again(func() error { return fromContext(context.Background()) }) // want "freshkey: rand.Text"
}

func delivered(to, serial string) error {
	return post(to, nil, func(r *http.Request) { r.Header.Set("X-Box-Delivery", serial) })
}

func deliversOnce(to, serial string) error {
	return again(func() error { return delivered(to, serial) })
}

func deliversAnew(to string) error {
	return again(func() error { return delivered(to, rand.Text()) }) // want "freshkey: rand.Text"
}
