module example.com/retrykata/docs/libraries

go 1.26.0

require (
	example.com/retrykata v0.0.0
	github.com/avast/retry-go/v5 v5.1.1
	github.com/benbjohnson/clock v1.3.5
	github.com/cenkalti/backoff/v7 v7.1.4
	github.com/failsafe-go/failsafe-go v0.9.8
	github.com/sethvargo/go-retry v0.7.0
)

require (
	github.com/bits-and-blooms/bitset v1.24.4 // indirect
	go.uber.org/goleak v1.3.0 // indirect
)

replace example.com/retrykata => ../..
