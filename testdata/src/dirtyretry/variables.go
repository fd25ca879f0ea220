package dirtyretry

import (
	"context"
	"errors"
	"log"
	"os"
	"time"
)

type Hives interface {
	Frames(ctx context.Context, hive string) ([]string, error)
	Page(ctx context.Context, token string) (frames []string, next string, err error)
	Check(ctx context.Context, frames []string) error
}

func again(op func() error) (err error) {
	for attempt := range 3 {
		if err = op(); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func Appended(ctx context.Context, h Hives, ids []string) ([]string, error) {
	var all []string
	err := again(func() error { // want "dirtyretry: while all keeps"
		for _, id := range ids {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			all = append(all, frames...)
		}
		return nil
	})
	return all, err
}

func Reset(ctx context.Context, h Hives, ids []string) ([]string, error) {
	var all []string
	err := again(func() error {
		all = all[:0]
		for _, id := range ids {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			all = append(all, frames...)
		}
		return nil
	})
	return all, err
}

func Made(ctx context.Context, h Hives, ids []string) ([]string, error) {
	all := make([]string, 0, len(ids))
	err := again(func() error { // want "dirtyretry: while all keeps"
		for _, id := range ids {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			all = append(all, frames...)
		}
		return nil
	})
	return all, err
}

func Seeded(ctx context.Context, h Hives, ids []string) ([]string, error) {
	all := []string{"lid"}
	err := again(func() error { // want "dirtyretry: while all keeps"
		for _, id := range ids {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			all = append(all, frames...)
		}
		return nil
	})
	return all, err
}

func Summed(ctx context.Context, h Hives, ids []string) (int, error) {
	total := 0
	err := again(func() error { // want "dirtyretry: counted twice"
		for _, id := range ids {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			total += len(frames)
		}
		return nil
	})
	return total, err
}

func Joined(ctx context.Context, h Hives, ids []string) (string, error) {
	var text string
	err := again(func() error { // want "dirtyretry: while text keeps"
		for _, id := range ids {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			text += frames[0] + "\n"
		}
		return nil
	})
	return text, err
}

type Harvest struct{ Frames []string }

func Field(ctx context.Context, h Hives, ids []string) (Harvest, error) {
	var out Harvest
	err := again(func() error { // want "dirtyretry: while out.Frames keeps"
		for _, id := range ids {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			out.Frames = append(out.Frames, frames...)
		}
		return nil
	})
	return out, err
}

func FieldReset(ctx context.Context, h Hives, ids []string) (Harvest, error) {
	var out Harvest
	err := again(func() error {
		out = Harvest{}
		for _, id := range ids {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			out.Frames = append(out.Frames, frames...)
		}
		return nil
	})
	return out, err
}

func Offset(ctx context.Context, h Hives, ids []string) ([]string, error) {
	var all []string
	next := 0
	err := again(func() error {
		for ; next < len(ids); next++ {
			id := ids[next]
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			all = append(all, frames...)
		}
		return nil
	})
	return all, err
}

func Length(ctx context.Context, h Hives, ids []string) ([]string, error) {
	var all []string
	err := again(func() error {
		for _, id := range ids[len(all):] {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			all = append(all, frames[0])
		}
		return nil
	})
	return all, err
}

func Seen(ctx context.Context, h Hives, ids []string) ([]string, error) {
	var all []string
	seen := map[string]bool{}
	err := again(func() error {
		for _, id := range ids {
			if seen[id] {
				continue
			}
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			all = append(all, frames...)
			seen[id] = true
		}
		return nil
	})
	return all, err
}

func Last(ctx context.Context, h Hives, ids []string) ([]string, error) {
	var all []string
	err := again(func() error {
		frames, err := h.Frames(ctx, ids[0])
		if err != nil {
			return err
		}
		all = append(all, frames...)
		return nil
	})
	return all, err
}

func Counted(ctx context.Context, h Hives, ids []string) (int, error) {
	attempts := 0
	err := again(func() error {
		attempts++
		return h.Check(ctx, ids)
	})
	return attempts, err
}

func Errors(ctx context.Context, h Hives, ids []string) ([]error, error) {
	var errs []error
	err := again(func() error {
		err := h.Check(ctx, ids)
		errs = append(errs, err)
		return err
	})
	return []error{errors.Join(errs...)}, err
}

func Logged(ctx context.Context, h Hives, ids []string) (bool, error) {
	var all []string
	defer func() { log.Print(len(all), all) }()
	err := again(func() error {
		for _, id := range ids {
			frames, err := h.Frames(ctx, id)
			if err != nil {
				return err
			}
			all = append(all, frames...)
		}
		return nil
	})
	return true, err
}

func Token(ctx context.Context, h Hives, ids []string) ([]string, error) {
	var all []string
	token := ""
	err := again(func() error {
		for {
			frames, next, err := h.Page(ctx, token)
			if err != nil {
				return err
			}
			all = append(all, frames...)
			if token = next; token == "" {
				return nil
			}
		}
	})
	return all, err
}

func Loop(ctx context.Context, h Hives, hive string) (all []string, err error) {
	for attempt := range 3 { // want "dirtyretry: while all keeps"
		var frames []string
		if frames, err = h.Frames(ctx, hive); err == nil {
			all = append(all, frames...)
			err = h.Check(ctx, frames)
		}
		if !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return all, err
}

func Flag(ctx context.Context, h Hives, hive string) (all []string, err error) {
	read := false
	for attempt := range 3 {
		if !read {
			var frames []string
			if frames, err = h.Frames(ctx, hive); err != nil {
				return nil, err
			}
			all, read = append(all, frames...), true
		}
		if err = h.Check(ctx, all); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return all, err
}

// EachYard keeps what earlier yards have given, so the fix may not empty the list.
func EachYard(ctx context.Context, h Hives, yards [][]string) (all []string, err error) {
	for _, ids := range yards {
		err = again(func() error { // want "dirtyretry: while all keeps"
			for _, id := range ids {
				frames, err := h.Frames(ctx, id)
				if err != nil {
					return err
				}
				all = append(all, frames...)
			}
			return nil
		})
		if err != nil {
			break
		}
	}
	return all, err
}
