package scenario

// Feature is a set of parts of the API, any of which a submission may lack.
type Feature int

const (
	Attempts Feature = 1 << iota
	Delay
	Multiplier
	MaxDelay
	Jitter
	RetryOn
	RetryIf
	OnRetry
	Clock
	Wrap
)

// The two signatures of the API.
const (
	DoSignature   = "func Do[T any](ctx context.Context, p Policy, fn func(context.Context) (T, error)) (T, error)"
	WrapSignature = "func Wrap[In, Out any](p Policy, fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error)"
)

// The texts of the errors that the untouched stub returns.
const (
	StubError     = "TODO: write Do"
	StubWrapError = "TODO: write Wrap"
)

// Declarations returns each feature in f as it is written in Go.
func (f Feature) Declarations() []string {
	var found []string
	for bit, declaration := range []string{
		"Attempts int", "Delay time.Duration", "Multiplier float64", "MaxDelay time.Duration",
		"Jitter float64", "RetryOn []error", "RetryIf func(error) bool",
		"OnRetry func(int, error, time.Duration)", "Clock clock.Clock", WrapSignature,
	} {
		if f&(1<<bit) != 0 {
			found = append(found, declaration)
		}
	}
	return found
}

// Without returns p as a submission that lacks the given fields receives it.
func (p Policy) Without(lacks Feature) Policy {
	drop(&p.Attempts, lacks&Attempts)
	drop(&p.Delay, lacks&Delay)
	drop(&p.Multiplier, lacks&Multiplier)
	drop(&p.MaxDelay, lacks&MaxDelay)
	drop(&p.Jitter, lacks&Jitter)
	drop(&p.RetryOn, lacks&RetryOn)
	drop(&p.RetryIf, lacks&RetryIf)
	drop(&p.OnRetry, lacks&OnRetry)
	return p
}

func drop[T any](field *T, lacking Feature) {
	if lacking != 0 {
		*field = *new(T)
	}
}
