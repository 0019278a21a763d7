namespace Pulumi.Kubernetes.ApiExtensions;

public class CustomResource__Patch__
{
    public CustomResource__Patch__(string name, CustomResource__Patch__Args args, CustomResourceOptions? options = null) { }
}

public abstract class CustomResource__Patch__Args
{
    protected CustomResource__Patch__Args(string apiVersion, string kind) { }

    // Unlike a built-in kind's patch, this one takes the ordinary metadata.
    public Input<Types.Inputs.Meta.V1.ObjectMetaArgs>? Metadata { get; set; }
}
