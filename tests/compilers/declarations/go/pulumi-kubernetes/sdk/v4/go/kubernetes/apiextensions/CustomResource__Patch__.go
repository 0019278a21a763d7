package apiextensions

import (
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type CustomResource__Patch__ struct{}

type CustomResource__Patch__Args struct {
	ApiVersion, Kind pulumi.StringInput
	// Unlike a built-in kind's patch, this one takes the ordinary metadata.
	Metadata    metav1.ObjectMetaPtrInput
	OtherFields map[string]any
}

func NewCustomResource__Patch__(*pulumi.Context, string, *CustomResource__Patch__Args, ...pulumi.ResourceOption) (*CustomResource__Patch__, error) {
	return nil, nil
}
