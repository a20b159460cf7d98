package harness

import (
	"bytes"
	"os"
	"reflect"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"payloadbench/wire"
)

// loadValues fills a program's own structs from a file of MessagePack, outside any timing. The
// library's own way knows neither the other codecs' tags nor how to narrow a float.
func loadValues(path string, into any) {
	content, err := os.ReadFile(path)
	wire.Check(err)
	l := loader{msgpack.NewDecoder(bytes.NewReader(content)), map[reflect.Type]map[string]int{}}
	l.fill(reflect.ValueOf(into).Elem())
}

type loader struct {
	*msgpack.Decoder
	// Each struct's fields, by key.
	fields map[reflect.Type]map[string]int
}

func (l loader) fill(place reflect.Value) {
	code := must(l.PeekCode())
	switch kind := place.Kind(); {
	case code == msgpcode.Nil:
		wire.Check(l.DecodeNil())
	case kind == reflect.Pointer:
		place.Set(reflect.New(place.Type().Elem()))
		l.fill(place.Elem())
	case kind == reflect.Struct:
		for range must(l.DecodeMapLen()) {
			// A partial read's structs have only some of the fields.
			if index, known := l.field(place.Type(), must(l.DecodeString())); known {
				l.fill(place.Field(index))
			} else {
				wire.Check(l.Skip())
			}
		}
	case kind == reflect.Map:
		place.Set(reflect.MakeMap(place.Type()))
		for range must(l.DecodeMapLen()) {
			place.SetMapIndex(l.next(place.Type().Key()), l.next(place.Type().Elem()))
		}
	case kind == reflect.Slice && !msgpcode.IsBin(code):
		length := must(l.DecodeArrayLen())
		place.Set(reflect.MakeSlice(place.Type(), length, length))
		for index := range length {
			l.fill(place.Index(index))
		}
	default:
		place.Set(reflect.ValueOf(must(l.DecodeInterface())).Convert(place.Type()))
	}
}

func (l loader) next(of reflect.Type) reflect.Value {
	value := reflect.New(of).Elem()
	l.fill(value)
	return value
}

func (l loader) field(of reflect.Type, key string) (int, bool) {
	if l.fields[of] == nil {
		l.fields[of] = map[string]int{}
		for index := range of.NumField() {
			// Each has one tag, such as json:"key,omitzero" or msgpack:"'a:b'".
			name, _, _ := strings.Cut(strings.Split(string(of.Field(index).Tag), `"`)[1], ",")
			l.fields[of][strings.Trim(name, "'")] = index
		}
	}
	index, known := l.fields[of][key]
	return index, known
}

func must[Result any](result Result, err error) Result {
	wire.Check(err)
	return result
}
