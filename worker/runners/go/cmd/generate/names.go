package main

import (
	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/gofeaturespb"
)

// name says what the generated code calls a message, enum, extension or field.
type name struct {
	Package string `json:"package"`
	// The type, the extension's variable, or the wrapper of a oneof's member.
	Symbol   string `json:"symbol"`
	Field    string `json:"field"`
	Oneof    string `json:"oneof"`
	Presence bool   `json:"presence"`
}

type names map[protoreflect.FullName]name

// Edition 2024 hides fields by default, but `build` assigns to them.
const openAPI = gofeaturespb.GoFeatures_API_OPEN

func (n names) addFile(file *protogen.File) {
	file.APILevel = openAPI
	n.addScope(file.Messages, file.Enums, file.Extensions)
}

func (n names) addScope(messages []*protogen.Message, enums []*protogen.Enum, extensions []*protogen.Extension) {
	for _, enum := range enums {
		n[enum.Desc.FullName()] = nameOf("", enum.GoIdent)
	}
	for _, extension := range extensions {
		n[extension.Desc.FullName()] = nameOf("E_", extension.GoIdent)
	}
	for _, message := range messages {
		message.APILevel = openAPI
		n[message.Desc.FullName()] = nameOf("", message.GoIdent)
		for _, field := range message.Fields {
			found := nameOf("", field.GoIdent)
			found.Field, found.Presence = field.GoName, field.Desc.HasPresence()
			if field.Oneof != nil && !field.Oneof.Desc.IsSynthetic() {
				found.Oneof = field.Oneof.GoName
			}
			n[field.Desc.FullName()] = found
		}
		n.addScope(message.Messages, message.Enums, message.Extensions)
	}
}

func nameOf(prefix string, ident protogen.GoIdent) name {
	return name{Package: string(ident.GoImportPath), Symbol: prefix + ident.GoName}
}
