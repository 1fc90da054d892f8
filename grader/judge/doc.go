// Package judge turns plays into verdicts. It is not public API.
//
// Take an answer that forgets the default of Delay. Every case of the [Plan] is
// played, and every rule's check sees every play. The backoff check finds a wrong
// pause in dozens of them. For the first of those the judge takes the unusual
// values away one at a time, and finds that the symptom stays only while Delay is
// left out. That value is the trigger, the defaults rule owns it, and so defaults
// is charged. The other plays hold the same trigger, and need no explaining.
//
// Taking a value away may call for a scenario that has not been played. Playing
// is done in batches, so the judge makes a whole pass with what it has, notes what
// it missed, has that played, and starts again. Only a pass that missed nothing counts.
package judge
