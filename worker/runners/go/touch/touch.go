// Package touch is what `read` does with each leaf. The results are added up and kept, so that
// the compiler cannot leave a read out. Package report has the same functions for `visit`.
package touch

import "math"

func Int(leaf int64) uint64     { return uint64(leaf) }
func Uint(leaf uint64) uint64   { return leaf }
func Float(leaf float64) uint64 { return math.Float64bits(leaf) }
func String(leaf string) uint64 { return uint64(len(leaf)) }
func Bytes(leaf []byte) uint64  { return uint64(len(leaf)) }

func Bool(leaf bool) uint64 {
	if leaf {
		return 1
	}
	return 0
}

var kept string

// Text makes a string of a view into the message, as an app that keeps the text must.
func Text(view []byte) uint64 {
	kept = string(view)
	return String(kept)
}
