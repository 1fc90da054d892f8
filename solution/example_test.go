//grade:ignore

package retry_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"time"

	retry "example.com/retrykata/solution"
)

type statusError struct{ code int }

func (e *statusError) Error() string { return fmt.Sprint("status ", e.code) }

func isServerError(err error) bool {
	var status *statusError
	return errors.As(err, &status) && status.code >= 500
}

func fetch(ctx context.Context, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	fmt.Println("GET", request.URL.Path, response.StatusCode)
	if response.StatusCode != http.StatusOK {
		return "", &statusError{response.StatusCode}
	}
	return response.Status, nil
}

// A 503 may pass, so it is retried. A 400 would be refused again, so it is not.
func ExampleWrap() {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/malformed" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		count := requests.Add(1)
		if count < 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()

	get := retry.Wrap(retry.Policy{Delay: time.Millisecond, Jitter: 0.5, RetryIf: isServerError}, fetch)
	fmt.Println(get(context.Background(), server.URL+"/report"))
	_, err := get(context.Background(), server.URL+"/malformed")
	fmt.Println(err)
	// Output:
	// GET /report 503
	// GET /report 503
	// GET /report 200
	// 200 OK <nil>
	// GET /malformed 400
	// status 400
}

// errors.As picks errors by type and field, however deeply they are wrapped.
func ExamplePolicy_retryIf() {
	policy := retry.Policy{
		Attempts: 5,
		Delay:    time.Millisecond,
		RetryIf: func(err error) bool {
			var status *statusError
			return errors.As(err, &status) && status.code == http.StatusTooManyRequests
		},
	}
	codes := []int{429, 429, 403}
	calls := 0
	_, err := retry.Do(context.Background(), policy, func(context.Context) (string, error) {
		calls++
		return "", fmt.Errorf("list orders: %w", &statusError{codes[calls-1]})
	})
	fmt.Println(calls, "calls:", err)
	// Output: 3 calls: list orders: status 403
}

// OnRetry is the place to log: the caller sees only the last error.
func ExamplePolicy_onRetry() {
	withoutTime := func(_ []string, attr slog.Attr) slog.Attr {
		if attr.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return attr
	}
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))

	policy := retry.Policy{
		Delay: time.Millisecond,
		OnRetry: func(attempt int, err error, pause time.Duration) {
			logger.Warn("retrying", "attempt", attempt, "err", err, "pause", pause)
		},
	}
	_, err := retry.Do(context.Background(), policy, func(context.Context) (int, error) {
		return 0, errors.New("busy")
	})
	fmt.Println(err)
	// Output:
	// level=WARN msg=retrying attempt=1 err=busy pause=1ms
	// level=WARN msg=retrying attempt=2 err=busy pause=2ms
	// busy
}
