package wire

import (
	"fmt"
	"os"
	"strings"
)

// Serve answers the requests on stdin. A panic becomes the reply's error. The process ends as soon
// as stdin closes, even in the middle of a request, so that it never outlives its parent.
func Serve(answer func(Request) Message) {
	frames := make(chan []byte)
	go func() {
		for {
			frame, err := ReadFrame(os.Stdin)
			if err != nil {
				os.Exit(0)
			}
			frames <- frame
		}
	}()
	for frame := range frames {
		if WriteFrame(os.Stdout, attempt(answer, frame)) != nil {
			return
		}
	}
}

func attempt(answer func(Request) Message, frame []byte) (reply Message) {
	defer func() {
		if cause := recover(); cause != nil {
			line := strings.Join(strings.Fields(fmt.Sprint(cause)), " ")
			reply = Message{}.Chunk(1, []byte(strings.ToValidUTF8(line, "?")))
		}
	}()
	return answer(Parse(frame))
}

// Check panics with the error, if there is one.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}
