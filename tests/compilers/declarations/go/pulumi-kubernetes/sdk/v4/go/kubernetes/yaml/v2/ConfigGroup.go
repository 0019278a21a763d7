package v2

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

type ConfigGroup struct{}

type ConfigGroupArgs struct {
	Objs      pulumi.ArrayInput
	SkipAwait pulumi.BoolPtrInput
	Yaml      pulumi.StringPtrInput
}

func NewConfigGroup(*pulumi.Context, string, *ConfigGroupArgs, ...pulumi.ResourceOption) (*ConfigGroup, error) {
	return nil, nil
}
