// A block per sample and direction runs the recursion, so that alpha and beta run together. Beta
// is the same recursion over the reversed frames and the reversed target.
//
// A thread keeps one (blank, label) pair in registers and needs only the label state of the thread
// below: by a shuffle within a warp, and through shared memory between warps. A target with more
// pairs than the block has threads is done in strips, each leaving the label state at its upper
// edge, frame by frame, for the next.
#pragma once

#include "ctc/cuda/lane.h"
#include "ctc/cuda/workspace.h"

namespace crnn::ctc::cuda {

struct LatticeKernel {
  // Emissions are loaded this many frames early, which keeps memory latency out of the chain.
  static constexpr int kLookahead = 4;

  // What one thread needs to follow its pair through the frames.
  struct Track {
    std::int64_t pair;
    std::int64_t frames;
    std::int64_t length;
    std::int64_t first_row;  // Offset of the first frame taken, in the [N, T, W] arrays.
    std::int64_t row_step;
    std::int64_t column;  // The label's place in the emissions.
    bool may_skip;        // Whether the label below leads straight to this one.
    const Wide* edge_in;  // [T + 1] from the strip below; only for a later strip's first thread.
    Wide* edge_out;       // [T + 1] to the strip above; only for an earlier strip's last thread.
  };

  Problem problem;
  Workspace workspace;
  Outputs outputs;

  CRNN_HOST_DEVICE int directions() const { return problem.with_gradient ? 2 : 1; }

  template <class Lane>
  CRNN_DEVICE void operator()(Lane& lane) const {
    const std::int64_t n = lane.block() / directions();
    const bool reversed = lane.block() % directions() == 1;
    const Sample sample = workspace.samples[n];

    bool no_softmax = false;
    for (std::int64_t t = lane.thread(); t < sample.frames; t += lane.threads()) {
      no_softmax = no_softmax || std::isnan(workspace.softmax[n * problem.frames + t].inverse_sum);
    }
    no_softmax = block_any(lane, no_softmax);
    if (no_softmax || sample.status != Status::ok) {
      if (!reversed && lane.thread() == 0) report(n, sample, no_softmax ? kNaN : -kInfinity);
      return;
    }

    for (std::int64_t strip = 0; strip * lane.threads() <= sample.length; ++strip) {
      // Or this strip could read its edge too early, and overwrite warp edges still to be read.
      if (strip > 0) lane.barrier();
      const Track track = plan(lane, n, sample, reversed, strip);
      const Wide total = follow(lane, track, reversed);
      if (!reversed && track.pair == sample.length) report(n, sample, logarithm(total));
    }
  }

  CRNN_DEVICE void report(std::int64_t n, const Sample& sample, double log_likelihood) const {
    const Outcome outcome = settle(sample, log_likelihood, problem.zero_infinity);
    outputs.losses[n] = outcome.loss;
    outputs.status[n] = outcome.status;
    workspace.status[n] = outcome.status;
  }

  template <class Lane>
  CRNN_DEVICE Track plan(Lane& lane, std::int64_t n, const Sample& sample, bool reversed,
                         std::int64_t strip) const {
    Track track{};
    track.pair = strip * lane.threads() + lane.thread();
    track.frames = sample.frames;
    track.length = sample.length;
    track.first_row = (n * problem.frames + (reversed ? sample.frames - 1 : 0)) * workspace.width;
    track.row_step = reversed ? -workspace.width : workspace.width;
    // Threads beyond the target still take part in shuffles and barriers. They follow the blank's
    // column, and nothing flows from them, as probability only moves upwards.
    track.column = sample.length;
    if (track.pair < sample.length) {
      const std::int64_t* labels = workspace.labels + n * workspace.width;
      track.column = reversed ? sample.length - 1 - track.pair : track.pair;
      track.may_skip =
          track.pair > 0 && labels[track.column] != labels[track.column + (reversed ? 1 : -1)];
    }
    // Strips alternate between two edges, as each reads one while it writes the other.
    const std::int64_t edge_size = problem.frames + 1;
    Wide* edges = workspace.strip_edges + lane.block() * 2 * edge_size;
    if (lane.thread() == 0 && strip > 0) track.edge_in = edges + (strip - 1) % 2 * edge_size;
    if (lane.thread() == lane.threads() - 1 && track.pair < sample.length) {
      track.edge_out = edges + strip % 2 * edge_size;
    }
    return track;
  }

  CRNN_DEVICE Pair emissions_at(const Track& track, std::int64_t step, std::int64_t row) const {
    if (step >= track.frames) return {Wide::zero(), Wide::zero()};
    return {workspace.emissions[row + track.length], workspace.emissions[row + track.column]};
  }

  // Hands `label` to the pair above, and returns that of the pair below.
  template <class Lane>
  CRNN_DEVICE static Wide pass_upwards(Lane& lane, const Track& track, std::int64_t step,
                                       Wide label) {
    const int in_warp = lane.thread() % kWarp;
    const int warp = lane.thread() / kWarp;
    const int source = (in_warp + kWarp - 1) % kWarp;
    Wide below{lane.shuffle(label.mantissa, source), lane.shuffle(label.exponent, source)};
    if (lane.threads() > kWarp) {
      Wide* warp_edge = lane.shared().warp_edge[step & 1];
      if (in_warp == kWarp - 1) warp_edge[warp] = label;
      // Or a warp could read its edge too early. One barrier is enough because a warp that runs
      // ahead writes the other frame's slots.
      lane.barrier();
      if (in_warp == 0 && warp > 0) below = warp_edge[warp - 1];
    }
    if (track.edge_out != nullptr) track.edge_out[step] = label;
    if (lane.thread() == 0) below = track.edge_in != nullptr ? track.edge_in[step] : Wide::zero();
    return below;
  }

  // Returns what would enter the pair's blank after the last frame: for pair L, the likelihood.
  template <class Lane>
  CRNN_DEVICE Wide follow(Lane& lane, const Track& track, bool reversed) const {
    const bool stores = problem.with_gradient && track.pair <= track.length;
    Pair* lattice = reversed ? workspace.betas : workspace.alphas;
    // An imaginary frame before the input has all the probability in the first blank.
    Pair state{track.pair == 0 ? Wide::one() : Wide::zero(), Wide::zero()};
    // Running offsets: derived from `step`, each unrolled frame would hold its own in registers.
    std::int64_t row = track.first_row;
    std::int64_t row_ahead = track.first_row;
    Pair ahead[kLookahead];
    CRNN_UNROLL
    for (int k = 0; k < kLookahead; ++k, row_ahead += track.row_step) {
      ahead[k] = emissions_at(track, k, row_ahead);
    }

    for (std::int64_t first = 0; first < track.frames; first += kLookahead) {
      CRNN_UNROLL
      for (int k = 0; k < kLookahead; ++k) {
        const std::int64_t step = first + k;
        if (step >= track.frames) break;
        const Pair emissions = ahead[k];
        ahead[k] = emissions_at(track, step + kLookahead, row_ahead);
        row_ahead += track.row_step;

        Pair entering;
        entering.blank = add(state.blank, pass_upwards(lane, track, step, state.label));
        entering.label = add(state.label, track.may_skip ? entering.blank : state.blank);
        state = {normalise(multiply(entering.blank, emissions.blank)),
                 normalise(multiply(entering.label, emissions.label))};
        if (stores) {
          const Pair kept{reversed ? entering.blank : state.blank,
                          reversed ? entering.label : state.label};
          lattice[row + track.pair] = kept;
        }
        row += track.row_step;
      }
    }
    return add(state.blank, pass_upwards(lane, track, track.frames, state.label));
  }
};

}  // namespace crnn::ctc::cuda
