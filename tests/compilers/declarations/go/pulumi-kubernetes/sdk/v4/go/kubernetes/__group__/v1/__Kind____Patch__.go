package v1

import (
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type __Kind____Patch__ struct{}

type __Kind__Spec__Patch__Args struct{}

type __Kind____Patch__Args struct {
	ApiVersion, Kind pulumi.StringPtrInput
	Metadata         metav1.ObjectMeta__Patch__PtrInput
	Spec             *__Kind__Spec__Patch__Args
}

func New__Kind____Patch__(*pulumi.Context, string, *__Kind____Patch__Args, ...pulumi.ResourceOption) (*__Kind____Patch__, error) {
	return nil, nil
}
