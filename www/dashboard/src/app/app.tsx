import { useSignIn } from '@/api/resources';
import { Overlay } from '@/ui/overlay';
import { Failure } from '@/ui/states';
import { Toasts } from '@/ui/toast';
import { Boundary } from './boundary';
import { lazy } from './lazy';
import { Shell } from './shell';

const SignIn = lazy(() => import('./sign-in'));

function Gate() {
  const { data, error, refetch } = useSignIn();
  if (data) return data.required && !data.signed_in ? <SignIn /> : <Shell />;
  return (
    error && (
      <main className="alone">
        <Failure error={error} retry={() => void refetch()} />
      </main>
    )
  );
}

export function App() {
  return (
    <Boundary>
      <Gate />
      <Overlay />
      <Toasts />
    </Boundary>
  );
}
