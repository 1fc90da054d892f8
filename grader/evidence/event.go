package evidence

// An Event is the moment of a run at which a finding shows. A replay starts there, and works backwards.
type Event struct {
	Kind EventKind
	N    int // the call, or what the kind says
}

// EventKind says what was wrong with an event.
type EventKind int

const (
	Elsewhere    EventKind = iota // a stack says where, or nothing does
	PauseLength                   // pause N was waited for the wrong time, or on the wrong clock
	ExtraWait                     // time passed after call N, or before the first if N is 0
	ExtraCall                     // call N was made
	CallByWrap                    // Wrap itself called fn or a callback
	CallInput                     // call N got the wrong context or argument
	EarlyReturn                   // Do returned
	WrongResult                   // Do returned the wrong value or error, or panicked with the wrong value
	RetryIfInput                  // run N of RetryIf got the wrong error
	HookInput                     // run N of OnRetry was told the wrong thing
	ExtraHook                     // run N of OnRetry came when none was due
	MissingHook                   // OnRetry did not run for pause N
)

// About says which event was wrong. Pause, Decision, Calls and Result do so themselves.
func (f *Finding) About(kind EventKind, n int) *Finding {
	f.Event = Event{kind, n}
	return f
}
