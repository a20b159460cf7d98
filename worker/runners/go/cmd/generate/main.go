// Generate runs protoc-gen-go on the CodeGeneratorRequest on stdin, and with -vt also
// protoc-gen-go-vtproto. It prints JSON: the files, and the Go names that they give the schema.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"os"

	_ "github.com/planetscale/vtprotobuf/features/marshal"
	_ "github.com/planetscale/vtprotobuf/features/size"
	_ "github.com/planetscale/vtprotobuf/features/unmarshal"
	vt "github.com/planetscale/vtprotobuf/generator"
	gengo "google.golang.org/protobuf/cmd/protoc-gen-go/internal_gengo"
	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/pluginpb"
)

func main() {
	log.SetFlags(0)
	withVT := flag.Bool("vt", false, "add vtprotobuf's methods")
	flag.Parse()
	input, err := io.ReadAll(os.Stdin)
	check(err)
	request := &pluginpb.CodeGeneratorRequest{}
	check(proto.Unmarshal(input, request))
	plugin, err := protogen.Options{}.New(request)
	check(err)

	found := names{}
	for _, file := range plugin.Files {
		found.addFile(file)
		if file.Generate {
			gengo.GenerateFile(plugin, file)
		}
	}
	if *withVT {
		config := &vt.Config{Poolable: vt.NewObjectSet(), PoolableExclude: vt.NewObjectSet()}
		generator, err := vt.NewGenerator(plugin, []string{"marshal", "unmarshal", "size"}, config)
		check(err)
		generator.Generate()
	}

	response := plugin.Response()
	if response.Error != nil {
		check(errors.New(response.GetError()))
	}
	files := map[string]string{}
	for _, file := range response.File {
		files[file.GetName()] = file.GetContent()
	}
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{"files": files, "names": found}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
