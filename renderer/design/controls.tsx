import { type ComponentProps, type ReactNode, useId } from 'react';
import { Icon, type IconName } from './Icon.js';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'danger' | 'quiet';
  icon?: IconName;
  /** The name of a button that shows only its icon. */
  label?: string;
}

/** While it is disabled it keeps the keyboard's focus, which a natively disabled button would drop. */
export function Button({ look = 'plain', icon, label, disabled, onClick, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${look}${children ? '' : ' square'}`}
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      onClick={disabled ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface SwitchProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  onChange: (checked: boolean) => void;
}

export function Switch({ onChange, ...rest }: SwitchProps): ReactNode {
  return (
    <input
      type="checkbox"
      role="switch"
      className="switch"
      onChange={(event) => onChange(event.target.checked)}
      {...rest}
    />
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  /** Each value with its words. */
  options: readonly (readonly [Value, string])[];
  onChange: (value: Value) => void;
}

export function Segments<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  const group = useId();
  return (
    <div className="segments" role="radiogroup" aria-label={label}>
      {options.map(([option, words]) => (
        <label key={option}>
          <input type="radio" name={group} checked={option === value} onChange={() => onChange(option)} />
          {words}
        </label>
      ))}
    </div>
  );
}

export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
  ...rest
}: ChoiceProps<Value>): ReactNode {
  return (
    <select
      className="input"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value as Value)}
      {...rest}
    >
      {options.map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </select>
  );
}

/** Options whose words are their values. */
export function verbatim(values: readonly string[]): [string, string][] {
  return values.map((value) => [value, value]);
}
