package rules

import "strconv"

// sameCourse reports the first way in which r goes otherwise than want. The
// setting says what is different about r, as in "through Wrap".
func sameCourse(want, r run, setting string) *finding {
	switch {
	case len(r.Calls) != len(want.Calls):
		return r.fail("%s, fn was called %s instead of %d", setting, r.countCalls(), len(want.Calls)).
			row("calls", strconv.Itoa(len(want.Calls)), strconv.Itoa(len(r.Calls)))
	case len(r.Calls) > 0 && r.Calls[0].Start != want.Calls[0].Start:
		return r.fail("%s, the first call started late", setting).
			span("first call", want.Calls[0].Start, r.Calls[0].Start)
	case !r.returned() || !want.returned():
		return nil
	case r.tail() != 0 && want.tail() == 0:
		return r.fail("%s, Do did not return as the last call ended", setting).span("then waits", 0, r.tail())
	case r.Err.Nil != want.Err.Nil, want.Err.IsLast && !r.Err.IsLast, want.Err.AsLast && !r.Err.AsLast:
		return r.fail("%s, another error came back", setting).row("error", want.Err.Text, r.Err.Text)
	case r.Err.Nil && r.Value != want.Value:
		return r.fail("%s, another value came back", setting).row("value", strconv.Itoa(want.Value), strconv.Itoa(r.Value))
	}
	return nil
}

// pauseThatDiffers returns the number of the first such pause, or 0. Both may have been rounded.
func pauseThatDiffers(want, r run) int {
	for n := 1; n <= min(want.pauses(), r.pauses()); n++ {
		if (r.pause(n) - want.pause(n)).Abs() > scale(want.pause(n), 2*tolerance)+2 {
			return n
		}
	}
	return 0
}

// alike checks that each run of a scene goes as the same run of its control does.
func alike(setting string) func(control, play) *finding {
	return func(c control, p play) *finding {
		return first(p.runs(), func(r run) *finding {
			want := c.run(r.index)
			if found := sameCourse(want, r, setting); found != nil {
				return found
			}
			if n := pauseThatDiffers(want, r); n > 0 && c.steady && want.pause(n) <= capOf(r.Policy) {
				return r.fail("%s, pause %d lasted %s instead of %s", setting, n, brief(r.pause(n)), brief(want.pause(n))).
					atPause(n, want.pause(n))
			}
			return nil
		})
	}
}
