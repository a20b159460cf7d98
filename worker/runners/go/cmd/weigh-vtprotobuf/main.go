package main

import (
	"fmt"
	"os"

	"github.com/planetscale/vtprotobuf/types/known/wrapperspb"
)

func main() {
	object := &wrapperspb.StringValue{Value: os.Args[0]}
	message, err := object.MarshalVT()
	fmt.Println(err, object.UnmarshalVT(message))
}
