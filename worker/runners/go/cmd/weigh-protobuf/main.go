package main

import (
	"fmt"
	"os"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

func main() {
	object := wrapperspb.String(os.Args[0])
	message, err := proto.Marshal(object)
	fmt.Println(err, proto.Unmarshal(message, object))
}
