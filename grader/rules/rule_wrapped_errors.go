package rules

import "example.com/retrykata/grader/scenario"

func init() {
	define(Rule{
		Number: 6, ID: "wrapped-errors", Stage: Core, Points: 5,
		Statement: "`RetryOn` matches just as `errors.Is(err, entry)` does: through `%w`, `errors.Join` and `Is` methods, also when an error's type is not comparable, and never by its text.",
		Why:       "Real errors arrive wrapped by every layer they cross. With ==, retries stop silently on the day that someone adds context to one.",
		Hints: []string{
			"an error may hold other errors: who in the standard library looks inside?",
			"Neither ==, a map, slices.Contains, the message nor a loop over errors.Unwrap sees every case.",
			"For each entry of RetryOn ask errors.Is(err, entry), with the arguments in that order.",
		},
		FollowUp: Question{
			"When do you use errors.Is, and when errors.As?",
			"Is finds a particular value anywhere in the tree. As finds a type, so that a field such as a status code can be read.",
		},
		needs:    scenario.RetryOn,
		buildsOn: []string{"retry-filter"},
		cases: func() (cases []testCase) {
			add := func(s scene) { cases = append(cases, ifItFilters(filtering(s))) }
			roomy := attempts(6).delay(100 * ms)
			for form := scenario.Wrapped; form <= scenario.Quoted; form++ {
				if form != scenario.Temporary { // not a matter of matching
					add(roomy.script(fails(in(form, errConn)), succeeds))
				}
			}
			for _, form := range []scenario.Form{scenario.Wrapped, scenario.JoinedLast, scenario.IsMethod} {
				add(roomy.script(fails(in(form, errAuth)), succeeds))
				add(roomy.retryOn(in(form, errConn)).script(fails(errConn), succeeds))
			}
			uncomparable := in(scenario.UncomparableIs, errConn)
			add(roomy.retryOn(uncomparable).script(fails(uncomparable), fails(in(scenario.UncomparableIs, errAuth)), succeeds))
			add(roomy.retryOn(in(scenario.Uncomparable, errConn)).script(fails(in(scenario.Uncomparable, errConn)), succeeds))
			add(roomy.script(failsTimes(2), fails(in(scenario.Wrapped, errConn)), fails(in(scenario.SameText, errConn)), succeeds))

			// The same again where bare errors work, with a longer RetryOn and beside a RetryIf.
			for _, s := range []scene{roomy.retryOn(errBusy, errQuota, errConn), roomy.retryIf(scenario.AcceptsNone)} {
				cases = append(cases, each(s.script(fails(in(scenario.WrappedJoin, errConn)), succeeds), checkFilter).
					given(s.script(fails(errConn), succeeds), "", func(r run) bool { return checkFilter(r) == nil }).optional())
			}
			return cases
		},
	})
}
