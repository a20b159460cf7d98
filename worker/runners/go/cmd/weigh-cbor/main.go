package main

import (
	"fmt"
	"os"

	"github.com/fxamacker/cbor/v2"
)

func main() {
	message, err := cbor.Marshal(os.Args)
	fmt.Println(err, cbor.Unmarshal(message, &os.Args))
}
