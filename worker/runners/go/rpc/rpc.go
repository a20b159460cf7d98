// Package rpc carries messages over gRPC on the loopback interface, without TLS. It makes the calls
// that protoc-gen-go-grpc writes for `rpc Get(google.protobuf.Int64Value) returns (Payload)`.
package rpc

import (
	"context"
	"math"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"payloadbench/wire"
)

// Connect starts a server, and gives a function that makes one unary call to it.
func Connect(respond func(index int) proto.Message) func(index int, reply proto.Message) {
	get := func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		index := &wrapperspb.Int64Value{}
		if err := decode(index); err != nil {
			return nil, err
		}
		return respond(int(index.Value)), nil
	}
	server := grpc.NewServer()
	methods := []grpc.MethodDesc{{MethodName: "Get", Handler: get}}
	server.RegisterService(&grpc.ServiceDesc{ServiceName: "Payloads", Methods: methods}, nil)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	wire.Check(err)
	go server.Serve(listener)

	client, err := grpc.NewClient(
		"passthrough:///"+listener.Addr().String(),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		// By default, a client refuses more than 4 MB.
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
	)
	wire.Check(err)
	return func(index int, reply proto.Message) {
		request := wrapperspb.Int64(int64(index))
		wire.Check(client.Invoke(context.Background(), "/Payloads/Get", request, reply))
	}
}
