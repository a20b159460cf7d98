package main

import (
	"fmt"
	"os"

	"capnproto.org/go/capnp/v3"
)

func main() {
	message, segment := capnp.NewSingleSegmentMessage(nil)
	root, _ := capnp.NewRootStruct(segment, capnp.ObjectSize{PointerCount: 1})
	root.SetText(0, os.Args[0])
	data, _ := message.Marshal()
	text, _ := capnp.MustUnmarshalRoot(data).Struct().Ptr(0)
	fmt.Println(text.Text())
}
