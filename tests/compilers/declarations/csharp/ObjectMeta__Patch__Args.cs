namespace Pulumi.Kubernetes.Types.Inputs.Meta.V1;

public class ObjectMeta__Patch__Args
{
    public InputMap<string> Annotations { get; set; } = new();
    public InputMap<string> Labels { get; set; } = new();
    public Input<string>? Name { get; set; }
    public Input<string>? Namespace { get; set; }
}
