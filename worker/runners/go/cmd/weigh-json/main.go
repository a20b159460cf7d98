package main

import (
	"encoding/json"
	"fmt"
	"os"
)

func main() {
	message, err := json.Marshal(os.Args)
	fmt.Println(err, json.Unmarshal(message, &os.Args))
}
