package shapes

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"net"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/samber/lo"
)

type Ledger interface {
	Fetch(ctx context.Context) error
	Store(ctx context.Context) error
	Submit(task func()) error
	SuggestedDelay(failure error) (seconds int, ok bool)
	Review(ctx context.Context, failure error) (again bool, err error)
}

type NodeError struct{ Reason string }

func (e *NodeError) Error() string { return e.Reason }

// A generic search for the error's type is errors.As by another name.
func StopsByGenericSearch(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		if _, passing := lo.ErrorsAs[*NodeError](err); !passing {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

// A call that is shown the failure decides, though it can fail itself.
func AsksReviewer(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		if again, _ := l.Review(ctx, err); !again {
			return err
		}
	}
	return err
}

// A flag that the last failure has set is no count that runs out.
func GoesByFlag(ctx context.Context, l Ledger) error {
	judge := func(err error) (again, reload bool) {
		if _, told := l.SuggestedDelay(err); told {
			return true, false
		}
		if errors.Is(err, fs.ErrExist) {
			return true, true
		}
		return false, false
	}
	err := l.Store(ctx)
	for retry, reload := judge(err); retry; retry, reload = judge(err) {
		time.Sleep(time.Second)
		if reload {
			if err = l.Fetch(ctx); err != nil {
				continue
			}
		}
		err = l.Store(ctx)
	}
	return err
}

var ErrPoolOverload = errors.New("too many goroutines")

func SpinsOnPool(l Ledger, task func()) error {
	for {
		if err := l.Submit(task); err != ErrPoolOverload {
			return err
		}
		runtime.Gosched()
	}
}

// What is not there yet is waited for, and uses up no attempt.
func TailsLedger(ctx context.Context, l Ledger) (err error) {
	for attempt := 0; attempt < 3; {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			attempt++
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
	return err
}

func GrowsBuffer(fd int) ([]byte, error) {
	for size := 64; size < 1<<20; size *= 2 {
		buffer := make([]byte, size)
		if _, err := syscall.Read(fd, buffer); !errors.Is(err, syscall.ERANGE) {
			return buffer, err
		}
	}
	return nil, errors.New("it would not fit")
}

func FindsFreePort(ports interface{ Unused() int }) int {
	for range 20 {
		address := "localhost:" + strconv.Itoa(ports.Unused())
		listener, err := net.Listen("tcp", address)
		if err != nil {
			continue
		}
		listener.Close()
		if udp, err := net.ResolveUDPAddr("udp", address); err == nil {
			return udp.Port
		}
	}
	return 0
}

// A resource that is in the wrong state is on its way to the right one.
func OutlastsState(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		err = l.Store(ctx)
		if err == nil || !strings.Contains(err.Error(), "InvalidInstanceState") && !strings.Contains(err.Error(), "Throttling") {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

type Collection struct {
	Title       string
	GetOrCreate bool
}

type Market interface {
	CreateOrder(ctx context.Context, c Collection) error
}

func CreatesOrFinds(ctx context.Context, m Market, title string) (err error) {
	for range 3 { // want "blindretry"
		if err = m.CreateOrder(ctx, Collection{Title: title, GetOrCreate: true}); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func CreatesAlways(ctx context.Context, m Market, title string) (err error) {
	for range 3 { // want "blindretry" "unkeyedwrite"
		if err = m.CreateOrder(ctx, Collection{Title: title}); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type Checkout struct{ IdempotencyKey string }

type Plan struct {
	Name     string
	Children []string
	Checkout *Checkout
}

// What a function that is not followed does with a key is not known.
func Subscribes(ctx context.Context, l Ledger, plan Plan) error {
	for _, child := range plan.Children {
		if err := Subscribes(ctx, l, Plan{Name: child, Checkout: plan.Checkout}); err != nil {
			return err
		}
	}
	if plan.Checkout.IdempotencyKey == "" {
		return nil
	}
	return l.Store(ctx)
}

// The error that decides is that of the same call, written out again.
func TriesVariantFirst(ctx context.Context, click func(ctx context.Context, scrolled bool) error) error {
	for {
		if click(ctx, false) == nil {
			return nil
		}
		if err := click(ctx, true); !errors.Is(err, ErrBeaten) {
			return err
		}
		time.Sleep(time.Second)
	}
}

type Folders interface {
	Mkdir(path string) error
	IsNotExist(err error) bool
}

// The recursion works on the parent, whichever errors lead to it.
func MakesParents(d Folders, path string) error {
	if len(path) < 2 {
		return errors.New("no such root")
	}
	err := d.Mkdir(path)
	if d.IsNotExist(err) {
		if err := MakesParents(d, path[:strings.LastIndex(path, "/")]); err != nil {
			return err
		}
		err = d.Mkdir(path)
	}
	return err
}

func forever(ctx context.Context, op func() error) error {
	for ctx.Err() == nil { // want "blindretry"
		err := op()
		if err == nil {
			return err
		}
		time.Sleep(time.Duration(rand.N(1000)) * time.Millisecond)
	}
	return ctx.Err()
}

// The operation keeps the error, and ends the helper by returning none.
func CountsForHelper(ctx context.Context, n int, op func() error) (err error) {
	_ = forever(ctx, func() error {
		err = op()
		if n--; n == 0 {
			return nil
		}
		return err
	})
	return err
}

func AwaitsCallbackFile(path string) ([]byte, error) {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(time.Second) {
		if data, err := os.ReadFile(path); err == nil {
			return data, nil
		}
	}
	return nil, errors.New("nobody has called back")
}

var columns = map[string]string{"idempotencykey": "idempotency_key"}

// A table of names holds no key.
func SortsByEach(ctx context.Context, db interface {
	Order(ctx context.Context, by string, columns map[string]string) error
}, fields []string) error {
	for _, field := range fields {
		if field == "idempotency_key" {
			continue
		}
		if err := db.Order(ctx, field, columns); err != nil {
			return err
		}
	}
	return nil
}

type Desk interface {
	ConfirmOrder(id string) error
	Charge(id string) error
}

// Neither a question to a person nor a limiter's pause, whatever the names suggest.
func ConfirmsAndCharges(limiter Desk) (err error) {
	for range 3 { // want "blindretry"
		if err = limiter.ConfirmOrder("o1"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return err
	}
	for range 3 { // want "blindretry" "unkeyedwrite"
		if err = limiter.Charge("o1"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
