package v1

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

type ObjectMeta__Patch__PtrInput interface{ objectMeta__Patch__() }

type ObjectMeta__Patch__Args struct {
	Annotations, Labels           pulumi.StringMapInput
	Name, GenerateName, Namespace pulumi.StringPtrInput
}

func (ObjectMeta__Patch__Args) objectMeta__Patch__() {}
