package rds

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

type Instance struct{}

type InstanceArgs struct {
	InstanceClass        pulumi.StringInput
	Password, PasswordWo pulumi.StringPtrInput
	PasswordWoVersion    pulumi.IntPtrInput
}

func NewInstance(*pulumi.Context, string, *InstanceArgs, ...pulumi.ResourceOption) (*Instance, error) {
	return nil, nil
}
