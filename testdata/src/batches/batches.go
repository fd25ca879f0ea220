// Package batches holds retries that send again only the items of a batch that have failed, and their look-alikes.
package batches

import (
	"context"
	"fmt"
	"time"
)

type Row struct{ Key string }

type Receipt struct {
	Left    []Row
	ByTable map[string][]Row
	Errors  []error
}

type Table interface {
	PutRows(ctx context.Context, rows []Row) (*Receipt, error)
	PutTables(ctx context.Context, rows map[string][]Row) (*Receipt, error)
	ListChildren(ctx context.Context, rows []Row) (*Receipt, error)
}

func untilEmpty(ctx context.Context, t Table, rows []Row) error {
	for len(rows) > 0 { // want "hotretry"
		receipt, err := t.PutRows(ctx, rows)
		if err != nil {
			return err
		}
		rows = receipt.Left
	}
	return nil
}

func inAMap(ctx context.Context, t Table, rows map[string][]Row) error {
	for range 5 { // want "hotretry"
		receipt, err := t.PutTables(ctx, rows)
		if err != nil || len(receipt.ByTable) == 0 {
			return err
		}
		rows = receipt.ByTable
	}
	return fmt.Errorf("not stored: %v", rows)
}

func paced(ctx context.Context, t Table, rows []Row) error {
	for attempt := range 5 {
		receipt, err := t.PutRows(ctx, rows)
		if err != nil || len(receipt.Left) == 0 {
			return err
		}
		rows = receipt.Left
		time.Sleep(time.Second << attempt)
	}
	return fmt.Errorf("not stored: %v", rows)
}

func refused(rows []Row, receipt *Receipt) (left []Row) {
	for i, err := range receipt.Errors {
		if err != nil {
			left = append(left, rows[i])
		}
	}
	return left
}

func chosenByAHelper(ctx context.Context, t Table, rows []Row, limit int) error {
	attempts := 0
again: // want "losterror"
	receipt, err := t.PutRows(ctx, rows)
	if err != nil {
		return err
	}
	if left := refused(rows, receipt); len(left) > 0 && attempts < limit {
		attempts++
		rows = left
		time.Sleep(time.Second << attempts)
		goto again
	}
	return nil
}

// A walk of a graph has the same form, and only reads.
func levels(ctx context.Context, t Table, rows []Row) (n int, err error) {
	for ; len(rows) > 0; n++ {
		receipt, err := t.ListChildren(ctx, rows)
		if err != nil {
			return 0, err
		}
		rows = receipt.Left
	}
	return n, nil
}

// The list that is tested is not the one that is sent.
func growing(ctx context.Context, t Table, rows []Row) error {
	for {
		receipt, err := t.PutRows(ctx, rows)
		if err != nil || len(receipt.Left) == 0 {
			return err
		}
		rows = append(rows, receipt.Left...)
	}
}
