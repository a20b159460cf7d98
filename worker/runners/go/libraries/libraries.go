// Package libraries names what generated code imports from other modules. That keeps them in
// go.mod, and has them compiled at set-up.
package libraries

import (
	_ "compress/gzip"
	_ "encoding/json"

	_ "capnproto.org/go/capnp/v3"
	_ "github.com/fxamacker/cbor/v2"
	_ "github.com/google/flatbuffers/go"
	_ "github.com/planetscale/vtprotobuf/protohelpers"
	_ "github.com/planetscale/vtprotobuf/types/known/anypb"
	_ "github.com/planetscale/vtprotobuf/types/known/durationpb"
	_ "github.com/planetscale/vtprotobuf/types/known/emptypb"
	_ "github.com/planetscale/vtprotobuf/types/known/fieldmaskpb"
	_ "github.com/planetscale/vtprotobuf/types/known/structpb"
	_ "github.com/planetscale/vtprotobuf/types/known/timestamppb"
	_ "github.com/planetscale/vtprotobuf/types/known/wrapperspb"
	_ "github.com/vmihailenco/msgpack/v5"
	_ "google.golang.org/protobuf/proto"
	_ "google.golang.org/protobuf/runtime/protoimpl"
	_ "google.golang.org/protobuf/types/descriptorpb"
)
