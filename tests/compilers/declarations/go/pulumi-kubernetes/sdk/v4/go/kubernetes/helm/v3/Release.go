package v3

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

type Release struct{}

type ReleaseArgs struct {
	Chart                  pulumi.StringInput
	SkipAwait, WaitForJobs pulumi.BoolPtrInput
	Timeout                pulumi.IntPtrInput
	Values                 pulumi.Map
}

func NewRelease(*pulumi.Context, string, *ReleaseArgs, ...pulumi.ResourceOption) (*Release, error) {
	return nil, nil
}
