package sdks

import (
	"context"

	cloudtasks "cloud.google.com/go/cloudtasks/apiv2"
	"cloud.google.com/go/cloudtasks/apiv2/cloudtaskspb"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

func TaskWithoutName(ctx context.Context, c *cloudtasks.Client, queue string) error {
	req := &cloudtaskspb.CreateTaskRequest{Parent: queue, Task: &cloudtaskspb.Task{}}
	return try(2, func() error { return errOf(c.CreateTask(ctx, req)) }) // want "unkeyedwrite: enqueue the task twice"
}

func TaskWithName(ctx context.Context, c *cloudtasks.Client, queue, name string) error {
	req := &cloudtaskspb.CreateTaskRequest{Parent: queue, Task: &cloudtaskspb.Task{Name: name}}
	return try(2, func() error { return errOf(c.CreateTask(ctx, req)) })
}

func PodWithGeneratedName(ctx context.Context, pods typed.PodInterface) error {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: "job-"}}
	return retry.OnError(retry.DefaultBackoff, apierrors.IsTimeout, func() error { return errOf(pods.Create(ctx, pod, metav1.CreateOptions{})) }) // want "unkeyedwrite"
}

func PodWithName(ctx context.Context, pods typed.PodInterface, name string) error {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}}
	return retry.OnError(retry.DefaultBackoff, apierrors.IsTimeout, func() error { return errOf(pods.Create(ctx, pod, metav1.CreateOptions{})) })
}

func PodOnAnyError(ctx context.Context, pods typed.PodInterface, pod *corev1.Pod) error {
	always := func(error) bool { return true }
	return retry.OnError(retry.DefaultRetry, always, func() error { return errOf(pods.Update(ctx, pod, metav1.UpdateOptions{})) }) // want "blindretry" "dirtyretry"
}

func PodWhileForbidden(ctx context.Context, pods typed.PodInterface, pod *corev1.Pod) error {
	again := func(err error) bool { return apierrors.IsTimeout(err) || apierrors.IsForbidden(err) }
	return retry.OnError(retry.DefaultRetry, again, func() error { return errOf(pods.Update(ctx, pod, metav1.UpdateOptions{})) }) // want "permanentretry"
}

// A retry that is written for one error expects that error to clear.
func PodUntilAllowed(ctx context.Context, pods typed.PodInterface, pod *corev1.Pod) error {
	return retry.OnError(retry.DefaultRetry, apierrors.IsForbidden, func() error { return errOf(pods.Update(ctx, pod, metav1.UpdateOptions{})) })
}

func PodUntilValid(ctx context.Context, pods typed.PodInterface, pod *corev1.Pod) error {
	return retry.OnError(retry.DefaultRetry, apierrors.IsInvalid, func() error { return errOf(pods.Update(ctx, pod, metav1.UpdateOptions{})) })
}

func PodOnConflict(ctx context.Context, pods typed.PodInterface, pod *corev1.Pod) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error { return errOf(pods.Update(ctx, pod, metav1.UpdateOptions{})) }) // want "dirtyretry"
}
