// Package clock reads the process's CPU time.
package clock

import (
	"time"

	"golang.org/x/sys/unix"

	"payloadbench/wire"
)

// Time gives the time that work took, and the same on the wall clock.
func Time(work func()) (took, wall time.Duration) {
	started, began := time.Now(), cpu()
	work()
	took, wall = cpu()-began, time.Since(started)
	// Work has one thread, so CPU time beyond the wall clock's is that of the runtime's monitor.
	return min(took, wall), wall
}

// Step is the smallest step that the clock is seen to take.
func Step() time.Duration {
	step, last := time.Hour, cpu()
	for seen := 0; seen < 5; {
		if now := cpu(); now != last {
			step, last = min(step, now-last), now
			seen++
		}
	}
	return step
}

func cpu() time.Duration {
	var now unix.Timespec
	wire.Check(unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now))
	return time.Duration(now.Nano())
}
