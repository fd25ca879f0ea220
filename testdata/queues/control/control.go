// Package control holds the workers of controllers.
package control

import (
	"context"
	"crypto/rand"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/queues/till"
)

type Depot struct {
	till  *till.Client
	queue workqueue.TypedRateLimitingInterface[string]
}

func (d *Depot) Converges(ctx context.Context) bool {
	line, quit := d.queue.Get()
	if quit {
		return false
	}
	defer d.queue.Done(line)
	if err := d.till.Refresh(ctx, line); err != nil {
		d.queue.AddRateLimited(line)
		return true
	}
	d.queue.Forget(line)
	return true
}

func (d *Depot) AddsAtOnce(ctx context.Context) { // want "hotretry: use AddRateLimited" "unboundedretry: NumRequeues"
	line, _ := d.queue.Get()
	defer d.queue.Done(line)
	if d.till.Refresh(ctx, line) != nil {
		d.queue.Add(line)
	}
}

func (d *Depot) ForgetsTooSoon(ctx context.Context) { // want "unboundedretry: NumRequeues is reset"
	line, _ := d.queue.Get()
	defer d.queue.Done(line)
	err := d.till.Refresh(ctx, line)
	d.queue.Forget(line)
	if err != nil && d.queue.NumRequeues(line) < 5 {
		d.queue.AddRateLimited(line)
	}
}

func (d *Depot) Counts(ctx context.Context) {
	line, _ := d.queue.Get()
	defer d.queue.Done(line)
	d.settle(line, d.till.Refresh(ctx, line))
}

func (d *Depot) settle(line string, err error) {
	if err != nil && d.queue.NumRequeues(line) < 5 {
		d.queue.AddRateLimited(line)
		return
	}
	d.queue.Forget(line)
}

type Biller struct{ till *till.Client }

func (b *Biller) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) { // want "freshkey: the controller"
	return reconcile.Result{}, b.till.Charge(ctx, till.Fare{Rider: req.Name, IdempotencyKey: rand.Text()})
}

type KeyedBiller struct{ till *till.Client }

// Reconcile retries even a refusal for ever, as reconcilers do.
func (b *KeyedBiller) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	return reconcile.Result{}, b.till.Charge(ctx, till.Fare{Rider: req.Name, IdempotencyKey: req.String()})
}

func (d *Depot) CountsInVain(ctx context.Context) {
	line, _ := d.queue.Get()
	defer d.queue.Done(line)
	d.putOff(line, d.till.Refresh(ctx, line))
}

// Only AddRateLimited advances NumRequeues.
func (d *Depot) putOff(line string, err error) {
	if err != nil && d.queue.NumRequeues(line) < 5 {
		d.queue.AddAfter(line, time.Minute) // want "unboundedretry: does not advance NumRequeues"
		return
	}
	d.queue.Forget(line)
}
