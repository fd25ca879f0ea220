package libraries

import (
	"context"
	"log"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

func condition(ctx context.Context, s Service) (bool, error) {
	err := s.Fetch(ctx)
	if transient(err) {
		log.Print(err)
		return false, nil
	}
	return true, err
}

func KubernetesZeroSteps(ctx context.Context, s Service) error {
	return wait.ExponentialBackoff(wait.Backoff{Duration: time.Second, Factor: 2}, func() (bool, error) { return condition(ctx, s) }) // want "deadretry"
}

func KubernetesFourSteps(ctx context.Context, s Service) error {
	return wait.ExponentialBackoff(wait.Backoff{Duration: time.Second, Factor: 2, Steps: 4}, func() (bool, error) { return condition(ctx, s) })
}

func KubernetesDropsEveryError(ctx context.Context, s Service) error {
	return wait.ExponentialBackoff(wait.Backoff{Duration: time.Second, Steps: 4}, func() (bool, error) { return s.Fetch(ctx) == nil, nil }) // want "blindretry" "losterror"
}

func KubernetesZeroTimeout(s Service) error {
	ctx := context.Background()
	return wait.Poll(time.Second, 0, func() (bool, error) { return condition(ctx, s) }) // want "unboundedretry"
}

func KubernetesTimeout(s Service) error {
	return wait.PollUntilContextTimeout(context.Background(), time.Second, time.Minute, true, func(ctx context.Context) (bool, error) { return condition(ctx, s) })
}

func KubernetesCallersStop(s Service, stop <-chan struct{}) error {
	ctx := context.Background()
	return wait.PollUntil(time.Second, func() (bool, error) { return condition(ctx, s) }, stop)
}

func KubernetesSwapsItsTimeoutForTheCause(ctx context.Context, s Service) error {
	var last error
	err := wait.ExponentialBackoff(wait.Backoff{Steps: 4, Duration: time.Second, Factor: 2}, func() (bool, error) {
		if last = s.Fetch(ctx); transient(last) {
			return false, nil
		}
		return true, last
	})
	if err == wait.ErrWaitTimeout {
		err = last
	}
	return err
}

func retryWhen(retriable func(error) bool, op func() error) (last error) {
	_ = wait.ExponentialBackoff(wait.Backoff{Steps: 4, Duration: time.Second, Factor: 2}, func() (bool, error) {
		if last = op(); last != nil && retriable(last) {
			return false, nil
		}
		return true, last
	})
	return last
}

// The helper does ask again, though not for this operation.
func KubernetesHelperWithNothingToRetry(ctx context.Context, s Service) error {
	return retryWhen(transient, func() error {
		if err := s.Fetch(ctx); !transient(err) {
			return err
		}
		return nil
	})
}

func KubernetesStepsThatNeverRunOut(ctx context.Context, s Service) error {
	return wait.ExponentialBackoff(wait.Backoff{Steps: math.MaxInt32, Duration: time.Second}, func() (bool, error) {
		if err := s.Fetch(ctx); !transient(err) {
			return true, err
		}
		return false, nil
	})
}
