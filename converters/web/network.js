// Runs the layers that converters/tfjs.py writes, so that the page needs no library and no network.
// A tensor is {shape, data}, without a batch axis and with its channels last.

const sizeOf = (shape) => shape.reduce((product, length) => product * length, 1);
const mapTensor = ({ shape, data }, change) => ({ shape, data: data.map(change) });
const elu = (value, alpha) => (value > 0 ? value : alpha * Math.expm1(value));

function softmax(values, temperature = 1) {
  const most = values.reduce((one, other) => Math.max(one, other));
  const powers = Array.from(values, (value) => Math.exp((value - most) / temperature));
  const total = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / total);
}

// The values along the last axis, for each place.
function rowsOf({ shape, data }) {
  const length = shape.at(-1);
  return Array.from({ length: data.length / length }, (_, row) => data.subarray(row * length, (row + 1) * length));
}

const ACTIVATIONS = {
  linear: (value) => value,
  relu: (value) => Math.max(value, 0),
  relu6: (value) => Math.min(Math.max(value, 0), 6),
  elu: (value) => elu(value, 1),
  selu: (value) => 1.05070098 * elu(value, 1.67326324),
  sigmoid: (value) => 1 / (1 + Math.exp(-value)),
  tanh: Math.tanh,
};

const activated = (x, name) =>
  name === "softmax"
    ? { shape: x.shape, data: Float32Array.from(rowsOf(x).flatMap((row) => softmax(row))) }
    : mapTensor(x, ACTIVATIONS[name]);

// Slides a window over x. `fill` gets each output's row, and the taps inside x with their inputs.
function slid(x, { size, strides, padding, dilation = [1, 1] }, depth, fill) {
  const [[height, top], [width, left]] = [0, 1].map((axis) => {
    const [length, reach] = [x.shape[axis], (size[axis] - 1) * dilation[axis] + 1];
    const count = Math.ceil((padding === "same" ? length : length - reach + 1) / strides[axis]);
    return [count, Math.max((count - 1) * strides[axis] + reach - length, 0) >> 1];
  });
  const [inputs, result] = [rowsOf(x), { shape: [height, width, depth], data: new Float32Array(height * width * depth) }];
  rowsOf(result).forEach((output, place) => {
    const taps = [];
    for (let tap = 0; tap < size[0] * size[1]; tap++) {
      const row = Math.floor(place / width) * strides[0] + Math.floor(tap / size[1]) * dilation[0] - top;
      const column = (place % width) * strides[1] + (tap % size[1]) * dilation[1] - left;
      if (row >= 0 && column >= 0 && row < x.shape[0] && column < x.shape[1]) {
        taps.push([tap, inputs[row * x.shape[1] + column]]);
      }
    }
    fill(output, taps);
  });
  return result;
}

function addProducts(output, taps, { kernel, bias }) {
  const depth = output.length;
  if (bias) output.set(bias);
  for (const [tap, input] of taps) {
    for (let channel = 0; channel < input.length; channel++) {
      const value = input[channel];
      if (value === 0) continue; // as most are, after a ReLU
      const start = (tap * input.length + channel) * depth;
      for (let unit = 0; unit < depth; unit++) output[unit] += value * kernel[start + unit];
    }
  }
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const largest = (values) => Math.max(...values);

const pooling = (pick) => ([x], { pool_size: size, strides, padding }) =>
  slid(x, { size, strides, padding }, x.shape[2], (output, taps) =>
    output.set(output.map((_, channel) => pick(taps.map(([, input]) => input[channel])))));

const globalPooling = (pick) => ([x]) =>
  ({ ...pooling(pick)([x], { pool_size: x.shape, strides: [1, 1] }), shape: [x.shape[2]] });

// Keras counts the batch axis.
const axisOf = (x, axis) => (axis < 0 ? x.shape.length + axis : axis - 1);

const LAYERS = {
  Activation: ([x], { activation }) => activated(x, activation),
  Add: (inputs) => inputs.reduce((sum, x) => mapTensor(sum, (value, index) => value + x.data[index])),
  AveragePooling2D: pooling(mean),
  BatchNormalization([x], { axis, epsilon }, { gamma, beta, moving_mean: centre, moving_variance: variance }) {
    const run = sizeOf(x.shape.slice(axisOf(x, axis) + 1));
    return mapTensor(x, (value, index) => {
      const channel = Math.floor(index / run) % centre.length;
      const scale = (gamma?.[channel] ?? 1) / Math.sqrt(variance[channel] + epsilon);
      return (value - centre[channel]) * scale + (beta?.[channel] ?? 0);
    });
  },
  Concatenate(inputs, { axis }) {
    const along = axisOf(inputs[0], axis);
    const parts = inputs.map((x) => rowsOf({ shape: [sizeOf(x.shape.slice(along))], data: x.data }));
    const shape = inputs[0].shape.with(along, inputs.reduce((sum, x) => sum + x.shape[along], 0));
    return { shape, data: Float32Array.from(parts[0].flatMap((_, row) => parts.flatMap((rows) => [...rows[row]]))) };
  },
  Conv2D([x], { kernel_size: size, dilation_rate: dilation, strides, padding, filters, activation }, weights) {
    const fill = (output, taps) => addProducts(output, taps, weights);
    return activated(slid(x, { size, strides, padding, dilation }, filters, fill), activation);
  },
  Dense([x], { units, activation }, weights) {
    const [inputs, shape] = [rowsOf(x), x.shape.with(-1, units)];
    const result = { shape, data: new Float32Array(sizeOf(shape)) };
    rowsOf(result).forEach((output, row) => addProducts(output, [[0, inputs[row]]], weights));
    return activated(result, activation);
  },
  Flatten: ([x]) => ({ ...x, shape: [x.data.length] }),
  GlobalAveragePooling2D: globalPooling(mean),
  GlobalMaxPooling2D: globalPooling(largest),
  MaxPooling2D: pooling(largest),
  ReLU: ([x], { max_value: most }) => mapTensor(x, (value) => Math.min(Math.max(value, 0), most ?? Infinity)),
  Rescaling: ([x], { scale, offset }) => mapTensor(x, (value) => value * scale + offset),
  Reshape: ([x], { target_shape: shape }) =>
    ({ ...x, shape: shape.map((length) => (length < 0 ? -x.data.length / sizeOf(shape) : length)) }),
  ZeroPadding2D([x], { padding: [[top, bottom], [left, right]] }) {
    const shape = [x.shape[0] + top + bottom, x.shape[1] + left + right, x.shape[2]];
    const data = new Float32Array(sizeOf(shape));
    rowsOf({ shape: [x.shape[1] * x.shape[2]], data: x.data }).forEach((line, row) =>
      data.set(line, ((row + top) * shape[1] + left) * shape[2]));
    return { shape, data };
  },
};

// A function from the input tensor to the output tensor.
function loadNetwork({ modelTopology: { config }, weightsManifest }, bytes) {
  const weights = {};
  let offset = 0;
  for (const { name, shape } of weightsManifest[0].weights) {
    const [layer, role] = name.split("/");
    (weights[layer] ??= {})[role] = new Float32Array(bytes.buffer, offset, sizeOf(shape));
    offset += 4 * sizeOf(shape);
  }
  const [input, ...layers] = config.layers;
  return (x) => {
    const tensors = { [input.name]: x };
    for (const { class_name: kind, name, config: options, inbound_nodes: [sources] } of layers) {
      tensors[name] = LAYERS[kind](sources.map(([source]) => tensors[source]), options, weights[name]);
    }
    return tensors[config.output_layers[0][0]];
  };
}
