package scenario

// The two signatures of the API.
const (
	DoSignature = "func Do[T any](ctx context.Context, p Policy, " +
		"fn func(context.Context) (T, error)) (T, error)"
	WrapSignature = "func Wrap[In, Out any](p Policy, " +
		"fn func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error)"
)

// The texts of the errors that the untouched stub returns.
const (
	StubError     = "TODO: write Do"
	StubWrapError = "TODO: write Wrap"
)

// A Lack is a part of the API that a submission does not have.
type Lack struct {
	Name        string // of a field of Policy, or "Wrap"
	Declaration string // as Go
}
