import { useState, type KeyboardEvent } from 'react';
import './bar-chart.css';

interface BarChartProps {
  title: string;
  format: (value: number) => string;
  series: { name: string; color: string }[];
  /** One value for each series, here and in a bar. Shown while no bar is pointed at. */
  overall: number[];
  bars: { label: string; values: number[] }[];
}

const STEPS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };

const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

/** A round number at or above `value`. */
function roundUp(value: number) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}

export function BarChart({ title, format, series, overall, bars }: BarChartProps) {
  const [position, setPosition] = useState<number>();
  const pointed = position === undefined ? undefined : bars[position];
  const shown = pointed?.values ?? overall;
  const highest = Math.max(...bars.map(({ values }) => total(values)));
  const ceiling = highest && roundUp(highest);
  const last = bars.length - 1;

  function onKeyDown(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (step) setPosition(Math.min(Math.max((position ?? bars.length) + step, 0), last));
  }

  return (
    <figure className="chart" aria-label={title}>
      <figcaption>
        <div>
          <h3>
            {title} {pointed && <span className="muted">· {pointed.label}</span>}
          </h3>
          <p className="stat-value">{format(total(shown))}</p>
        </div>
        {series.length > 1 && (
          <dl className="chart-legend">
            {series.map(({ name, color }, index) => (
              <div key={name}>
                <dt>
                  <span style={{ background: color }} />
                  {name}
                </dt>
                <dd>{format(shown[index] ?? 0)}</dd>
              </div>
            ))}
          </dl>
        )}
      </figcaption>
      <div
        className="chart-plot"
        role="slider"
        tabIndex={0}
        aria-label={`${title} by period`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={position ?? last}
        aria-valuetext={`${pointed?.label ?? 'Overall'}: ${format(total(shown))}`}
        onKeyDown={onKeyDown}
        onBlur={() => setPosition(undefined)}
        onPointerLeave={() => setPosition(undefined)}
      >
        {ceiling ? (
          <span className="chart-ceiling">{format(ceiling)}</span>
        ) : (
          <span className="chart-none">None in this period</span>
        )}
        {bars.map(({ values }, index) => (
          <div
            key={index}
            className="chart-bar"
            data-pointed={index === position || undefined}
            onPointerEnter={() => setPosition(index)}
          >
            {values.map(
              (value, part) =>
                value > 0 && (
                  <span
                    key={part}
                    style={{
                      height: `${(100 * value) / ceiling}%`,
                      background: series[part]?.color,
                    }}
                  />
                ),
            )}
          </div>
        ))}
      </div>
      <div className="chart-axis">
        {[0, Math.floor(bars.length / 2), last].map((index) => (
          <span key={index}>{bars[index]?.label}</span>
        ))}
      </div>
    </figure>
  );
}
