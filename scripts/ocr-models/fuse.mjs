// PP-OCR's networks spell out a scale, a shift and a hard swish between their convolutions. onnxruntime runs each
// as a pass of its own, in another memory layout, which takes longer than the convolutions. This writes the same
// function with operators that it keeps in its fast layout.
import proto from 'onnx-proto';

const { ModelProto, TensorProto, AttributeProto } = proto.onnx;
const { FLOAT, TENSOR } = AttributeProto.AttributeType;

const attributeOf = (node, name) => node.attribute.find((each) => each.name === name);
const real = (name, f) => ({ name, type: FLOAT, f });

class Graph {
  constructor(nodes) {
    this.nodes = nodes;
  }

  /** The only node that takes this one's result, if it is of that kind. */
  next(node, opType) {
    const users = this.nodes.filter(({ input }) => input.includes(node.output[0]));
    return users.length === 1 && users[0].opType === opType ? users[0] : undefined;
  }

  maker(name) {
    return this.nodes.find(({ output }) => output[0] === name);
  }

  constant(name) {
    const node = this.maker(name);
    const tensor = node?.opType === 'Constant' ? node.attribute[0].t : undefined;
    if (tensor?.dataType !== TensorProto.DataType.FLOAT) return undefined;
    const values = tensor.rawData.length > 0 ? new Uint8Array(tensor.rawData).buffer : tensor.floatData;
    return { dims: tensor.dims.map(Number), values: new Float32Array(values) };
  }

  /** The one number among a node's inputs. */
  scalar(node) {
    return node?.input.map((name) => this.constant(name)).find((each) => each?.values.length === 1)?.values[0];
  }

  /** Adds a constant, and gives its name. */
  define(dims, values) {
    const name = `fused.${(this.defined = (this.defined ?? 0) + 1)}`;
    const t = { dims, dataType: TensorProto.DataType.FLOAT, rawData: new Uint8Array(Float32Array.from(values).buffer) };
    this.nodes.unshift({
      opType: 'Constant',
      input: [],
      output: [name],
      attribute: [{ name: 'value', type: TENSOR, t }],
    });
    return name;
  }

  /** Puts `fresh` where the last of `old` stood. */
  replace(old, fresh) {
    this.nodes = this.nodes.flatMap((node) => (node === old.at(-1) ? fresh : old.includes(node) ? [] : [node]));
  }

  /** The scale and the shift by one number each that follow a node. */
  affineAfter(node) {
    const times = this.next(node, 'Mul');
    const plus = times && this.next(times, 'Add');
    const [scale, shift] = [this.scalar(times), this.scalar(plus)];
    return scale === undefined || shift === undefined ? undefined : { nodes: [times, plus], scale, shift };
  }

  weightsOf(convolution) {
    const { dims, values } = this.constant(convolution.input[1]);
    const biases = this.constant(convolution.input[2])?.values ?? new Float32Array(dims[0]);
    return { dims, values, biases };
  }

  setWeights(convolution, dims, values, biases) {
    convolution.input = [convolution.input[0], this.define(dims, values), this.define([dims[0]], biases)];
  }
}

function foldIntoEarlier(graph, convolution) {
  const affine = graph.affineAfter(convolution);
  if (!affine) return;
  const { scale, shift, nodes } = affine;
  const { dims, values, biases } = graph.weightsOf(convolution);
  graph.setWeights(
    convolution,
    dims,
    values.map((value) => value * scale),
    biases.map((bias) => bias * scale + shift),
  );
  convolution.output = nodes[1].output;
  graph.replace(nodes, []);
}

/** x * clip(x + 3, 0, 6) / 6. Gives the node that now ends it. */
function fuseHardSwish(graph, clip) {
  const plus = graph.maker(clip.input[0]);
  const times = graph.next(clip, 'Mul');
  const over = times && graph.next(times, 'Div');
  const x = plus.input[0];
  const numbers = [graph.scalar(plus), attributeOf(clip, 'min')?.f, attributeOf(clip, 'max')?.f, graph.scalar(over)];
  if (plus.opType !== 'Add' || numbers.join() !== '3,0,6,6' || !times.input.includes(x)) return undefined;
  const gate = {
    opType: 'HardSigmoid',
    input: [x],
    output: clip.output,
    attribute: [real('alpha', 1 / 6), real('beta', 0.5)],
  };
  const gated = { opType: 'Mul', input: [x, clip.output[0]], output: over.output, attribute: [] };
  graph.replace([plus, clip, times, over], [gate, gated]);
  return gated;
}

/** Padding is not shifted, so before a padded convolution the two become one normalisation instead. */
function foldIntoLater(graph, swish) {
  const affine = graph.affineAfter(swish);
  const earlier = graph.maker(swish.input[0]);
  if (!affine || earlier.opType !== 'Conv') return;
  const { scale, shift, nodes } = affine;
  const later = graph.next(nodes[1], 'Conv');
  if (later && attributeOf(later, 'pads').ints.every((pad) => Number(pad) === 0)) {
    const { dims, values, biases } = graph.weightsOf(later);
    const each = values.length / dims[0];
    const sumOf = (channel) => values.subarray(channel * each, (channel + 1) * each).reduce((a, b) => a + b);
    later.input[0] = swish.output[0];
    graph.setWeights(
      later,
      dims,
      values.map((value) => value * scale),
      biases.map((bias, channel) => bias + shift * sumOf(channel)),
    );
    return graph.replace(nodes, []);
  }
  const [channels] = graph.weightsOf(earlier).dims;
  const parameters = [scale, shift, 0, 1].map((value) => graph.define([channels], Array(channels).fill(value)));
  const input = [swish.output[0], ...parameters];
  graph.replace(nodes, [
    { opType: 'BatchNormalization', input, output: nodes[1].output, attribute: [real('epsilon', 0)] },
  ]);
}

export function fuse(bytes) {
  const model = ModelProto.decode(bytes);
  const graph = new Graph(model.graph.node);
  const all = (kind) => graph.nodes.filter(({ opType }) => opType === kind);
  for (const convolution of all('Conv')) foldIntoEarlier(graph, convolution);
  for (const swish of all('Clip').flatMap((clip) => fuseHardSwish(graph, clip) ?? [])) foldIntoLater(graph, swish);
  const used = new Set(graph.nodes.flatMap(({ input }) => input));
  model.graph.node = graph.nodes.filter(({ opType, output }) => opType !== 'Constant' || used.has(output[0]));
  return ModelProto.encode(model).finish();
}
