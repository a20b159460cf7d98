package harness

import (
	"runtime"
	"slices"
)

const (
	mostMessages = 2000
	// Few and small messages are repeated up to this size, to drown the runtime's own objects.
	enoughBytes = 100_000
)

// sample is spread evenly over the messages' sizes.
func sample(messages [][]byte) [][]byte {
	ordered := slices.Clone(messages)
	slices.SortFunc(ordered, func(a, b []byte) int { return len(a) - len(b) })
	spread, size := make([][]byte, min(len(ordered), mostMessages)), 1
	for index := range spread {
		spread[index] = ordered[(2*index+1)*len(ordered)/(2*len(spread))]
		size += len(spread[index])
	}
	return slices.Repeat(spread, max(1, min(enoughBytes/size, mostMessages/len(spread))))
}

// allocatedBy is the mean for one message, once the library has filled its caches.
func allocatedBy(all [][]byte, work func([]byte)) float64 {
	messages := sample(all)
	work(messages[len(messages)-1])
	before := statistics().TotalAlloc
	for _, message := range messages {
		work(message)
	}
	return float64(statistics().TotalAlloc-before) / float64(len(messages))
}

func liveBytes() float64 {
	// What a sync.Pool holds survives one collection.
	runtime.GC()
	runtime.GC()
	return float64(statistics().HeapAlloc)
}

func statistics() (found runtime.MemStats) {
	runtime.ReadMemStats(&found)
	return found
}
