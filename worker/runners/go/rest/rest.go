// Package rest carries messages over HTTP on the loopback interface, without TLS.
package rest

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"strconv"

	"payloadbench/wire"
)

// Connect starts a server for HTTP/1.1 or HTTP/2, and gives a function that gets a message from
// it over one connection that stays open.
func Connect(major int, contentType string, respond func(index int) []byte) func(index int) []byte {
	protocols := &http.Protocols{}
	protocols.SetHTTP1(major == 1)
	protocols.SetUnencryptedHTTP2(major == 2)

	handler := http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		index, err := strconv.Atoi(request.URL.Path[1:])
		wire.Check(err)
		body := respond(index)
		response.Header().Set("Content-Type", contentType)
		response.Header().Set("Content-Length", strconv.Itoa(len(body)))
		response.Write(body)
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	wire.Check(err)
	go (&http.Server{Handler: handler, Protocols: protocols}).Serve(listener)

	client := &http.Client{Transport: &http.Transport{Protocols: protocols, DisableCompression: true}}
	address := "http://" + listener.Addr().String() + "/"
	return func(index int) []byte {
		response, err := client.Get(address + strconv.Itoa(index))
		wire.Check(err)
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK || response.ProtoMajor != major {
			panic(fmt.Sprint("the server answered ", response.Proto, " ", response.Status))
		}
		body := bytes.NewBuffer(make([]byte, 0, response.ContentLength+bytes.MinRead))
		_, err = body.ReadFrom(response.Body)
		wire.Check(err)
		return body.Bytes()
	}
}
