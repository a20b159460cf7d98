// The weigh programs are never run. Each encodes and decodes with one library, whose size is how
// much larger that program is than this one.
package main

import (
	"fmt"
	"os"
)

func main() { fmt.Println(os.Args) }
