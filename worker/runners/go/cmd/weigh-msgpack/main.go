package main

import (
	"fmt"
	"os"

	"github.com/vmihailenco/msgpack/v5"
)

func main() {
	message, err := msgpack.Marshal(os.Args)
	fmt.Println(err, msgpack.Unmarshal(message, &os.Args))
}
